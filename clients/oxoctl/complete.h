/* The shells' completion scripts all ask here, so they cannot fall behind the verbs and flags. */
#pragma once

#include "oxoctl/ctl.h"

/* Prints what could stand in place of the last word, one a line. A line of ":files" tells the shell
 * to offer files too. */
void complete_print(Ctl *ctl, char **words);
