/* mimalloc keeps freed pages for a while, which makes requests quicker. But reading a large sheet
 * frees one huge buffer after another, and they would add up. Loop thread only. */
#pragma once

/* Between these two, freed pages go back to the system at once. Pairs of them may overlap. */
void allocator_begin_eager_purging(void);
void allocator_end_eager_purging(void);
