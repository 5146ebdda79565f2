/* crunchide: hides an object's global definitions. */
#include "cli/crunchide.h"
#include "cli/tool.h"

int main(int argc, char **argv)
{
	return tool_run_bsd(&crunchide_command, argc, argv);
}
