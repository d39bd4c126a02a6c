/* Headless Chromium, driven as a person would: by clicks and keys. One is open at a time. */
#pragma once

#include "rig.h"

/* Opens a file of the rig's folder, in a window so wide. It returns once the page has loaded. */
void browser_open(const char *file, unsigned width);
void browser_close(void);

/* The value of some JavaScript, as a string. */
const char *browser_evaluate(const char *expression);

/* Each of these takes a CSS selector, which must have no backquote. */
const char *browser_text(const char *selector); /* of the first element that it finds */
unsigned browser_count(const char *selector);
void browser_click(const char *selector);

/* `key` is as "ArrowLeft". */
void browser_press(const char *key);

/* What went wrong in the page so far, and what it has asked the network for: a line for each. */
const char *browser_trouble(void);
