/* Tells a file's format by how it starts. */
#pragma once

#include "records/formats.h"

/* Fails, and says what to do, if these bytes start a kind of file that is known and is not text. */
bool oxo_recognise_check_bytes(const GString *head, GError **error);

/* Finds the format of a decoded text, or says why there is none to read. */
bool oxo_recognise_text(const char *head, OxoFormat *format, GError **error);
