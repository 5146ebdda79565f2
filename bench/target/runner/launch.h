/* One run of one subject. */
#pragma once

#include "plan.h"

struct cost {
	double wall, user, system; /* microseconds */
	long minor_faults, major_faults, peak_kib, read_kib;
	bool still_cached; /* a file would not leave the page cache */
};

void launch_set_up(double timeout);
/* Exits on a timeout or an unexpected status, showing the command's errors if it kept them. */
struct cost launch(const struct plan_subject *subject, bool keep_errors);
