/* Colour, weight and width in a terminal. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>

/* The codes of an SGR escape sequence. */
#define STYLE_PLAIN ""
#define STYLE_BOLD "1"
#define STYLE_FAINT "2"
#define STYLE_GREEN "32"
#define STYLE_BOLD_RED "1;31"
#define STYLE_BOLD_BLUE "1;34"
#define STYLE_REVERSE_RED "1;7;31"
#define STYLE_REVERSE_BLUE "1;7;34"

/* Whether `out` is a terminal that takes escape sequences. */
bool style_is_smart_terminal(FILE *out);

/* Whether NO_COLOR is unset or empty. */
bool style_wants_colour(void);

/* Styles what is written next, if both of those hold. */
void style_set(FILE *out, const char *codes);

/* 80 by 24, if it is no terminal or does not say. */
struct winsize style_terminal_size(FILE *out);

/* In a terminal's columns. The text must be UTF-8. */
int style_width_of(const char *text);

/* A copy that is no wider, and ends with an ellipsis if it was. */
char *style_cut_to_width(const char *text, int width);
