// Until it wakes, a run calls no import of the host, so its memory follows from the shell alone.
#include <stdbool.h>

// While Python itself boots, it gets a constant for the time of day. After that, asking wakes the run.
extern enum phase { BOOTING, ASLEEP, AWAKE } phase;

// To be called before any import of the host.
void wake(void);
