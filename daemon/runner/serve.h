/* The runner as the daemon uses it: it does what each frame asks, until its socket closes. */
#pragma once

int oxo_serve(void);
