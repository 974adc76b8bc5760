#include "monitor/exporter.h"
#include "service/service.h"

int main(int argc, char **argv)
{
    service_start("sanad-monitor", 0, argc, argv);
    struct exporter *exporter = exporter_new();
    service_run();
    exporter_free(exporter);
    return service_finish();
}
