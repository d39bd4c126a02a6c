/* The flags that verbs take by naming a group. */
#pragma once

#include "oxoctl/verb.h"

/* In the order of --help, ending with one that has no name. */
extern const Flag shared_flags[];
