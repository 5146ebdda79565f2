#include "when.h"

#include <strings.h>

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

/* mktime would quietly turn 30 February into March. */
static bool is_real(const struct tm *tm)
{
	struct tm normal = *tm;

	normal.tm_sec = 0;
	timegm(&normal);
	return tm->tm_sec <= 60 && normal.tm_min == tm->tm_min && normal.tm_hour == tm->tm_hour &&
	       normal.tm_mday == tm->tm_mday && normal.tm_mon == tm->tm_mon;
}

/* Reads a number and then `after`, unless that is NUL. Moves on only if both are there. */
static bool field_scan(const char **text, int *value, char after)
{
	const char *at = *text;
	count_t number;

	if (!number_scan(&at, 10, &number) || number > 99999999 || (after && *at++ != after))
		return false;
	*value = number;
	*text = at;
	return true;
}

static bool word_scan(const char **text, const char *word)
{
	const char *at = *text + strspn(*text, " ");
	size_t size = strlen(word);

	if (strncasecmp(at, word, size) != 0)
		return false;
	*text = at + size;
	return true;
}

static bool zone_scan(const char **text, long *east)
{
	bool named = word_scan(text, "Z") || word_scan(text, "UTC") || word_scan(text, "GMT");
	const char *sign = *text + strspn(*text, " "), *at = sign + 1;
	int hours, minutes = 0;

	*east = 0;
	if (*sign != '+' && *sign != '-')
		return named;
	if (!field_scan(&at, &hours, ':')) {
		if (!field_scan(&at, &hours, 0))
			return named;
		if (at - sign == 5) {
			minutes = hours % 100;
			hours /= 100;
		}
	} else if (!field_scan(&at, &minutes, 0)) {
		return named;
	}
	/* A unit after the number makes it a step. */
	if (hours > 24 || minutes > 59 || at[strspn(at, " ")] >= 'A')
		return named;
	*east = (*sign == '-' ? -60 : 60) * (hours * 60L + minutes);
	*text = at;
	return true;
}

/* Days and longer steps move the calendar; shorter ones are added to *seconds. */
static bool step_scan(const char **text, struct tm *tm, long long *seconds)
{
	static const char units[][7] = { "second", "sec",  "minute", "min", "hour",
		                         "day",    "week", "month",  "year" };
	static const short scales[] = { 1, 1, 60, 60, 3600, 1, 7, 1, 12 };
	size_t unit = 0;
	int count = 1;

	if (word_scan(text, "now") || word_scan(text, "today"))
		return true;
	bool back = word_scan(text, "yesterday");
	if (back || word_scan(text, "tomorrow")) {
		tm->tm_mday += back ? -1 : 1;
		return true;
	}
	back = word_scan(text, "-");
	word_scan(text, back ? "" : "+");
	word_scan(text, "");
	field_scan(text, &count, 0);
	while (!word_scan(text, units[unit]))
		if (++unit == COUNT(units))
			return false;
	*text += **text == 's';
	long long step =
		(long long)(back != word_scan(text, "ago") ? -count : count) * scales[unit];
	int *calendar = unit < 7 ? &tm->tm_mday : &tm->tm_mon;
	if (unit < 5)
		*seconds += step;
	return unit < 5 || !__builtin_add_overflow(*calendar, step, calendar);
}

static struct timespec parse_epoch(const char *text)
{
	const char *at = text + 1;
	bool negative = word_scan(&at, "-");
	struct timespec when;

	if (!seconds_scan(&at, &when) || *at)
		invalid(text);
	if (negative) {
		when.tv_sec = -when.tv_sec - (when.tv_nsec > 0);
		when.tv_nsec = when.tv_nsec ? 1000000000 - when.tv_nsec : 0;
	}
	return when;
}

struct timespec when_parse(const char *text, struct timespec base)
{
	const char *at = text;
	struct timespec second = { 0 };
	long long seconds = 0;
	long east = 0;
	struct tm tm;

	if (*text == '@')
		return parse_epoch(text);
	if (!localtime_r(&base.tv_sec, &tm))
		invalid(text);
	bool dated = field_scan(&at, &tm.tm_year, '-');
	if (dated) {
		if (!field_scan(&at, &tm.tm_mon, '-') || !field_scan(&at, &tm.tm_mday, 0))
			invalid(text);
		tm.tm_year -= tm.tm_year < 69 ? -100 : tm.tm_year < 100 ? 0 : 1900;
		tm.tm_mon--;
		tm.tm_hour = tm.tm_min = 0;
		at += *at == 'T' || *at == ' ';
	}
	bool timed = field_scan(&at, &tm.tm_hour, ':');
	if (timed && (field_scan(&at, &tm.tm_min, ':') ? !seconds_scan(&at, &second)
	                                               : !field_scan(&at, &tm.tm_min, 0)))
		invalid(text);
	if (dated || timed) {
		tm.tm_sec = second.tv_sec > 60 ? 61 : second.tv_sec;
		tm.tm_isdst = -1;
		base.tv_nsec = second.tv_nsec;
	}
	bool zoned = (dated || timed) && zone_scan(&at, &east);
	if (!is_real(&tm))
		invalid(text);
	while (at[strspn(at, " ")])
		if (!step_scan(&at, &tm, &seconds))
			invalid(text);
	base.tv_sec = (zoned ? timegm(&tm) - east : mktime(&tm)) + seconds;
	return base;
}

static int pair_at(const char *digits)
{
	return (digits[0] - '0') * 10 + digits[1] - '0';
}

struct timespec when_parse_digits(const char *text, bool year_last)
{
	size_t size = strspn(text, "0123456789");
	const char *rest = text + size;
	time_t now = when_now().tv_sec;
	count_t second = 0;
	struct tm tm;

	if ((size != 8 && size != 10 && size != 12) ||
	    (*rest && (*rest != '.' || strlen(rest) != 3 || !number_parse(rest + 1, 60, &second))))
		invalid(text);
	const char *year = year_last ? text + 8 : text, *month = year_last ? text : rest - 8;
	localtime_r(&now, &tm);
	if (size == 12)
		tm.tm_year = pair_at(year) * 100 + pair_at(year + 2) - 1900;
	else if (size == 10)
		tm.tm_year = pair_at(year) + (pair_at(year) < 69 ? 100 : 0);
	tm = (struct tm){ .tm_year = tm.tm_year,
		          .tm_mon = pair_at(month) - 1,
		          .tm_mday = pair_at(month + 2),
		          .tm_hour = pair_at(month + 4),
		          .tm_min = pair_at(month + 6),
		          .tm_sec = second,
		          .tm_isdst = -1 };
	if (!is_real(&tm))
		invalid(text);
	return (struct timespec){ .tv_sec = mktime(&tm) };
}
