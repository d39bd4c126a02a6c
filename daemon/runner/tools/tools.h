/* The command line of the tools. */
#pragma once

/* The words are: check|name|debug SPEC [KEY=VALUE…] [sandbox]. Returns an exit status. */
int oxo_tools_main(int argc, char **argv);
