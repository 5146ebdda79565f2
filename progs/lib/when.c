#include "when.h"
#include "phrase.h"
#include "zone.h"

enum { MOST_YEARS = 1000000 };

struct timespec when_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now;
}

static _Noreturn void invalid(const char *text)
{
	die("invalid date '%s'", text);
}

/* The wall time. timegm would quietly turn 30 February into March. */
static time_t wall_checked(const struct tm *tm, const char *text)
{
	struct tm normal = *tm;
	time_t wall = timegm(&normal);

	if (tm->tm_year > MOST_YEARS || tm->tm_sec > 59 || normal.tm_min != tm->tm_min ||
	    normal.tm_hour != tm->tm_hour || normal.tm_mday != tm->tm_mday ||
	    normal.tm_mon != tm->tm_mon)
		invalid(text);
	return wall;
}

/* As zone_moment, but if `season` is a tm_isdst, the clock is read as it runs in that season. */
static time_t moment_in(time_t wall, int season, long *east)
{
	time_t moment = zone_moment(wall, east);
	struct tm other;

	if (season >= 0 && zone_find_season(moment, season, &other))
		*east = other.tm_gmtoff;
	return wall - *east;
}

/* Refuses a time that the local clock skips, or shows only in the other season. */
static time_t moment_checked(time_t wall, int season, long *east, const char *text)
{
	time_t moment = moment_in(wall, season, east);
	struct tm shown = zone_local(moment);

	if (shown.tm_gmtoff != *east || (season >= 0 && shown.tm_isdst != season))
		invalid(text);
	return moment;
}

static struct timespec parse_epoch(const char *text)
{
	bool negative = text[1] == '-';
	const char *digits = text + 1 + (negative || text[1] == '+'), *at = digits;
	struct timespec when;

	if (!is_digit(*at) || !seconds_scan(&at, &when) || !is_digit(at[-1]) ||
	    at[strspn(at, " \t\n")])
		invalid(text);
	if (negative) {
		/* Digits beyond the nanoseconds round towards the past. */
		const char *beyond = digits + strspn(digits, "0123456789");

		beyond += at - beyond > 10 ? 10 : at - beyond;
		when.tv_nsec += beyond + strspn(beyond, "0") < at;
		when.tv_sec = -when.tv_sec - (when.tv_nsec > 0);
		when.tv_nsec = when.tv_nsec ? 1000000000 - when.tv_nsec : 0;
	}
	return when;
}

/* The days from `today` to the weekday that the phrase names. */
static long long days_to_weekday(const struct phrase *phrase, int today)
{
	return (phrase->weekday - today + 7) % 7 +
	       7LL * (phrase->weeks - (phrase->weeks > 0 && phrase->weekday != today));
}

/* Moves the calendar and keeps the time of day. Returns the new wall time. */
static time_t calendar_move(struct tm *tm, long long months, long long days, const char *text)
{
	if (llabs(months) / 12 > MOST_YEARS || llabs(days) / 365 > MOST_YEARS)
		invalid(text);
	tm->tm_mon += months;
	tm->tm_mday += days;
	return timegm(tm);
}

struct timespec when_parse(const char *text, struct timespec base)
{
	if (*text == '@')
		return parse_epoch(text);
	struct phrase phrase = { .tm = zone_local(base.tv_sec), .nanoseconds = base.tv_nsec };
	struct tm *tm = &phrase.tm;
	if (!phrase_read(&phrase, text, base.tv_sec))
		invalid(text);
	bool names_day = phrase.dates || phrase.weekdays;
	if (!phrase.times && (names_day || !phrase.steps))
		phrase.nanoseconds = tm->tm_hour = tm->tm_min = tm->tm_sec = 0;
	/* Steps from now keep the season of now, so that "1 day ago" is always 24 hours ago. */
	int season = phrase.seasons || !(names_day || phrase.times) ? tm->tm_isdst : -1;
	long east = 0;
	time_t wall = wall_checked(tm, text);
	time_t moment = phrase.zones ? wall : moment_checked(wall, season, &east, text);
	bool to_weekday = phrase.weekdays && !phrase.dates, stepped = phrase.months || phrase.days;
	if (to_weekday) {
		timegm(tm);
		moment = zone_moment(
			calendar_move(tm, 0, days_to_weekday(&phrase, tm->tm_wday), text), &east);
	}
	if (stepped)
		moment = moment_in(calendar_move(tm, phrase.months, phrase.days, text), season,
		                   &east);
	/* The calendar moves in local time, even if the result is then read in another zone. */
	if (phrase.zones)
		moment += (to_weekday || stepped ? zone_local(moment).tm_gmtoff : 0) - phrase.east;
	return (struct timespec){ .tv_sec = moment + phrase.seconds,
		                  .tv_nsec = phrase.nanoseconds };
}

static int pair_at(const char *digits)
{
	return (digits[0] - '0') * 10 + digits[1] - '0';
}

struct timespec when_parse_digits(const char *text, bool year_last)
{
	size_t size = strspn(text, "0123456789");
	const char *rest = text + size;
	struct tm tm = zone_local(when_now().tv_sec);
	count_t second = 0;
	long east = 0;

	if ((size != 8 && size != 10 && size != 12) ||
	    (*rest && (*rest != '.' || strlen(rest) != 3 || !number_parse(rest + 1, 60, &second))))
		invalid(text);
	const char *year = year_last ? text + 8 : text, *month = year_last ? text : rest - 8;
	if (size == 12)
		tm.tm_year = pair_at(year) * 100 + pair_at(year + 2) - 1900;
	else if (size == 10)
		tm.tm_year = pair_at(year) + (pair_at(year) < 69 ? 100 : 0);
	tm = (struct tm){ .tm_year = tm.tm_year,
		          .tm_mon = pair_at(month) - 1,
		          .tm_mday = pair_at(month + 2),
		          .tm_hour = pair_at(month + 4),
		          .tm_min = pair_at(month + 6) };
	return (struct timespec){
		.tv_sec = moment_checked(wall_checked(&tm, text), -1, &east, text) + second
	};
}
