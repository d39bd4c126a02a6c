/* The files that a bot may read besides its own: those that its options and arguments name, and
 * those beside an engine or under its folder. They are noted when a match is made, as part of what
 * the bot is, and looked at again when it resumes.
 *
 * A note is a line for each file, of its bot's place in the match, a digest and its path, parted by
 * tabs. It is stored, so it may not change. */
#pragma once

#include "config/spec.h"

/* Remembers digests, since the bots of one match often share their files. */
typedef GHashTable OxoSurvey;
OxoSurvey *oxo_survey_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSurvey, g_hash_table_unref)

/* What tells a file's contents from others; or NULL. The survey owns it. */
const char *oxo_survey_digest(OxoSurvey *survey, const char *path);

/* The note for one bot. The files that it has `declared` count whatever they are called. It reads
 * the disk, so it does not belong on the main thread. */
char *oxo_survey_data_files(OxoSurvey *survey, const OxoSpec *spec, const char **declared,
                            unsigned place);

/* The paths that have changed or gone between a note for all the bots and a later one for the bot
 * in `place`; and those of new files that look like settings. */
GPtrArray *oxo_data_files_compare(const char *before, const char *now, unsigned place);

/* The digests of one bot's files in a note, in no set order. */
GPtrArray *oxo_data_files_list_digests(const char *note, unsigned place);
