#include "zone.h"

#define ZONE_FILES "/usr/share/zoneinfo/"

/* What glibc calls a zone that it cannot find, and takes for UTC: "Europe" for Europe/Nowhere. */
static struct buffer unknown_name;

/*
 * glibc takes TZ for a file if there is one, and otherwise for a rule. musl goes by its look, so
 * that EST5EDT is a rule without dates, which is wrong for half of the year.
 */
static void zone_start(const char *zone)
{
	char first[128];
	struct buffer path = BUFFER_ON(first);
	size_t size = 0;

	zone += *zone == ':';
	buffer_add_text(&path, *zone == '/' ? ":" : ":" ZONE_FILES);
	buffer_add_text(&path, zone);
	while (is_letter(zone[size]))
		size++;
	const char *offset = *zone == '<' ? strchrnul(zone, '>') : zone + size;
	while (*offset == '>' || *offset == '+' || *offset == '-')
		offset++;
	if (!access(path.data + 1, R_OK))
		setenv("TZ", path.data, 1);
	else if (size >= 3 && !is_digit(*offset))
		buffer_add(&unknown_name, zone, size);
	else if (*zone != '/' &&
	         ((size < 3 && *zone != '<') ||
	          (strspn(offset, "0123456789:") < strlen(offset) && !strchr(offset, ','))))
		die("TZ=%s is neither a zone's file nor a whole rule", zone);
	buffer_free(&path);
}

struct tm zone_local(time_t when)
{
	static bool started;
	const char *zone = started ? NULL : getenv("TZ");
	struct tm tm;

	started = true;
	if (zone && zone[*zone == ':'])
		zone_start(zone);
	if (!localtime_r(&when, &tm))
		die("the date is out of range");
	if (unknown_name.size)
		tm.tm_zone = unknown_name.data;
	return tm;
}

time_t zone_moment(time_t wall, long *east)
{
	long first = zone_local(wall - *east).tm_gmtoff,
	     second = zone_local(wall - first).tm_gmtoff;

	/* In a skipped hour, each of the two offsets leads to the other. */
	*east = first < second && zone_local(wall - second).tm_gmtoff != second ? first : second;
	return wall - *east;
}

bool zone_find_season(time_t near, bool summer, struct tm *found)
{
	for (int quarter = 0; quarter < 4; quarter++) {
		*found = zone_local(near + quarter * 90L * 86400);
		if ((found->tm_isdst > 0) == summer)
			return true;
	}
	return false;
}
