#include "monitor/lookout.h"
#include "service/service.h"

int main(int argc, char **argv)
{
    service_start("sanad-monitor", 0, argc, argv);
    struct lookout *lookout = lookout_new();
    service_run();
    lookout_free(lookout);
    return service_finish();
}
