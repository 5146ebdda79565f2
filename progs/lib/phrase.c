#include "phrase.h"
#include "zone.h"

#include <strings.h>

#define SPACES " \t\n\v\f\r"

enum { WORD_ROOM = 12, MOST_TOKENS = 64 };
/* Any other token is a mark, whose kind is its character. */
enum { END, NUMBER, SIGNED, WORD };

struct token {
	long long value;
	long nanoseconds; /* -1 without a fraction. */
	int kind, digits;
	bool negative; /* Even -0. */
	char word[WORD_ROOM];
};

/* A sign belongs to the number after it, so 2020-01-02 is a NUMBER and two SIGNED. */
static bool token_scan(const char **text, struct token *token)
{
	const char *at = *text + strspn(*text, SPACES);
	int sign = *at == '-' ? -1 : *at == '+';
	struct timespec number;

	if (sign)
		at += 1 + strspn(at + 1, SPACES);
	if (is_digit(*at)) {
		int digits = strspn(at, "0123456789");
		const char *end = at + digits;
		bool fraction = (*end == '.' || *end == ',') && is_digit(end[1]);

		if (!seconds_scan(&at, &number) || number.tv_sec > INT_MAX)
			return false;
		*token = (struct token){ .kind = sign ? SIGNED : NUMBER,
			                 .digits = digits,
			                 .negative = sign < 0,
			                 .value = sign < 0 ? -number.tv_sec : number.tv_sec,
			                 .nanoseconds = fraction ? number.tv_nsec : -1 };
		*text = fraction ? at : end;
		/* Only seconds have a fraction. */
		return !fraction || token[-1].kind == ':';
	}
	if (is_letter(*at)) {
		token->kind = WORD;
		for (size_t size = 0; is_letter(*at) && size < WORD_ROOM - 1; size++)
			token->word[size] = *at++ | 0x20;
	} else if (*at && strchr(":/,", *at)) {
		token->kind = (unsigned char)*at++;
	} else if (*at) {
		return false;
	}
	*text = at;
	/* Any other sign must be the dash of 5-Jan. */
	return !sign || (sign < 0 && token->kind == WORD && token[-1].kind == NUMBER);
}

/* The index of the token among words with commas between them, or -1. */
static int word_index(const struct token *token, const char *words)
{
	return token->kind == WORD ? list_index(words, token->word) : -1;
}

static int month_of(const struct token *token)
{
	int index = word_index(
		token, "jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec,january,february,"
		       "march,april,may,june,july,august,september,october,november,december");

	return !word_index(token, "sept") ? 8 : index % 12;
}

static int weekday_of(const struct token *token)
{
	return word_index(token, "sun,mon,tue,wed,thu,fri,sat,sunday,monday,tuesday,wednesday,"
	                         "thursday,friday,saturday") %
	       7;
}

static int unit_of(const struct token *token)
{
	return word_index(token, "sec,second,min,minute,hour,day,week,fortnight,month,year,secs,"
	                         "seconds,mins,minutes,hours,days,weeks,fortnights,months,years") %
	       10;
}

static bool is_meridian(const struct token *token)
{
	return word_index(token, "am,pm") >= 0;
}

/* Each read_ function returns the token after its item, or NULL if the item is invalid. */

static const struct token *read_step(struct phrase *phrase, const struct token *at, long long count)
{
	static const short scales[] = { 1, 1, 60, 60, 3600, 1, 7, 14, 1, 12 };
	int unit = unit_of(at);
	bool back = !word_index(at + 1, "ago");

	*(unit < 5   ? &phrase->seconds
	  : unit < 8 ? &phrase->days
	             : &phrase->months) += (back ? -count : count) * scales[unit];
	phrase->steps++;
	return at + 1 + back;
}

/* +h, +hh, +hmm, +hhmm or +hh:mm. */
static const struct token *read_offset(struct phrase *phrase, const struct token *at)
{
	long long size = llabs(at->value);
	bool colon = at[1].kind == ':';
	long long minutes = colon            ? size * 60 + at[2].value
	                    : at->digits > 2 ? size / 100 * 60 + size % 100
	                                     : size * 60;

	if (minutes > 24 * 60 || (colon && (at[2].kind != NUMBER || at[2].nanoseconds >= 0)))
		return NULL;
	phrase->east += (at->negative ? -60 : 60) * minutes;
	return at + (colon ? 3 : 1);
}

static void set_time(struct phrase *phrase, int hour, int minute)
{
	phrase->times++;
	phrase->tm.tm_hour = hour;
	phrase->tm.tm_min = minute;
	phrase->tm.tm_sec = 0;
	phrase->nanoseconds = 0;
}

/* A signed number after a time is a zone, even in "12:00 +1 day". */
static const struct token *read_time(struct phrase *phrase, const struct token *at)
{
	struct tm *tm = &phrase->tm;

	set_time(phrase, at++->value, 0);
	if (at[0].kind == ':' && at[1].kind == NUMBER && at[1].nanoseconds < 0) {
		tm->tm_min = at[1].value;
		at += 2;
		if (at[0].kind == ':' && at[1].kind == NUMBER) {
			tm->tm_sec = at[1].value;
			phrase->nanoseconds = at[1].nanoseconds < 0 ? 0 : at[1].nanoseconds;
			at += 2;
		}
	}
	if (is_meridian(at)) {
		if (tm->tm_hour < 1 || tm->tm_hour > 12)
			return NULL;
		tm->tm_hour = tm->tm_hour % 12 + (*at->word == 'p' ? 12 : 0);
		return at + 1;
	}
	if (at->kind != SIGNED)
		return at;
	phrase->zones++;
	return read_offset(phrase, at);
}

static void set_year(struct phrase *phrase, long long year, int digits)
{
	phrase->years++;
	phrase->tm.tm_year = digits != 2 ? year - 1900 : year < 69 ? year + 100 : year;
}

static void set_date(struct phrase *phrase, long long month, long long day)
{
	phrase->dates++;
	phrase->tm.tm_mon = month - 1;
	phrase->tm.tm_mday = day;
}

static bool is_dashed(const struct token *token)
{
	return token->kind == SIGNED && token->negative;
}

/* 2020-01-02, perhaps with T and a time. */
static const struct token *read_iso_date(struct phrase *phrase, const struct token *at)
{
	set_year(phrase, at->value, at->digits);
	set_date(phrase, -at[1].value, -at[2].value);
	at += 3;
	if (word_index(at, "t"))
		return at;
	if (at[1].kind != NUMBER || (at[2].kind != ':' && at[2].kind != SIGNED))
		return NULL;
	at = read_time(phrase, at + 1);
	return at && !is_meridian(at - 1) ? at : NULL;
}

/* 1/2, 1/2/2020 or 2020/1/2. */
static const struct token *read_slashed_date(struct phrase *phrase, const struct token *at)
{
	bool whole = at[3].kind == '/', year_first = whole && at->digits >= 4;

	if (at[2].kind != NUMBER || (whole && at[4].kind != NUMBER))
		return NULL;
	const struct token *month = year_first ? at + 2 : at, *year = year_first ? at : at + 4;
	set_date(phrase, month->value, month[2].value);
	if (whole)
		set_year(phrase, year->value, year->digits);
	return at + (whole ? 5 : 3);
}

/* A number alone is the year of a date that lacks one, or else YYYYMMDD, or else hh or hhmm. */
static void read_lone_number(struct phrase *phrase, const struct token *at)
{
	if (phrase->dates && !phrase->years && !phrase->steps &&
	    (phrase->times || at->digits > 2)) {
		set_year(phrase, at->value, at->digits);
	} else if (at->digits > 4) {
		set_year(phrase, at->value / 10000, at->digits - 4);
		set_date(phrase, at->value / 100 % 100, at->value % 100);
	} else if (at->digits > 2) {
		set_time(phrase, at->value / 100, at->value % 100);
	} else {
		set_time(phrase, at->value, 0);
	}
}

static const struct token *read_weekday(struct phrase *phrase, const struct token *at, int weeks)
{
	phrase->weekdays++;
	phrase->weekday = weekday_of(at);
	phrase->weeks = weeks;
	return at + 1;
}

static const struct token *read_from_number(struct phrase *phrase, const struct token *at)
{
	if (at[1].kind == ':' || is_meridian(at + 1))
		return read_time(phrase, at);
	if (at[1].kind == '/')
		return read_slashed_date(phrase, at);
	if (is_dashed(at + 1) && is_dashed(at + 2))
		return read_iso_date(phrase, at);
	if (unit_of(at + 1) >= 0)
		return read_step(phrase, at + 1, at->value);
	if (weekday_of(at + 1) >= 0)
		return read_weekday(phrase, at + 1, at->value);
	if (month_of(at + 1) >= 0) {
		set_date(phrase, month_of(at + 1) + 1, at->value);
		if (at[2].kind != NUMBER && at[2].kind != SIGNED)
			return at + 2;
		set_year(phrase, llabs(at[2].value), at[2].digits);
		return at[2].kind == NUMBER || at[2].negative ? at + 3 : NULL;
	}
	read_lone_number(phrase, at);
	return at[1].kind != SIGNED || unit_of(at + 2) >= 0 ? at + 1 : NULL;
}

/* Whether the word is one of the local zone's names. If the name tells the season, sets it. */
static bool read_season(struct phrase *phrase, const struct token *at, time_t now)
{
	int fits = 0;
	struct tm tm;

	for (int summer = 0; summer < 2; summer++) {
		if (zone_find_season(now, summer, &tm) && !strcasecmp(tm.tm_zone, at->word))
			phrase->tm.tm_isdst = fits++ ? -1 : summer;
	}
	phrase->seasons += fits > 0;
	return fits;
}

static const struct token *read_zone(struct phrase *phrase, const struct token *at, time_t now)
{
	static const signed char hours[] = { 0,  0, 0, 0, -5, -4, -6, -5, -7, -6, -8,
		                             -7, 0, 1, 1, 1,  2,  2,  3,  3,  9 };
	int index = word_index(at, "utc,ut,gmt,z,est,edt,cst,cdt,mst,mdt,pst,pdt,wet,west,bst,cet,"
	                           "cest,eet,eest,msk,jst");

	if ((index < 0 || index > 3) && read_season(phrase, at, now))
		return at + 1;
	if (index < 0)
		return NULL;
	phrase->zones++;
	phrase->east = hours[index] * 3600L;
	if (at[1].kind != SIGNED)
		return at + 1;
	if (unit_of(at + 2) < 0)
		return index <= 3 ? read_offset(phrase, at + 1) : NULL;
	return word_index(at + 3, "ago") ? at + 1 : NULL;
}

static const struct token *read_from_word(struct phrase *phrase, const struct token *at, time_t now)
{
	int shift = word_index(at, "yesterday,today,tomorrow,now");
	int order = word_index(at, "last,this,next");

	if (shift >= 0) {
		phrase->days += shift == 3 ? 0 : shift - 1;
		phrase->steps++;
		return at + 1;
	}
	if (order >= 0)
		return unit_of(at + 1) >= 0      ? read_step(phrase, at + 1, order - 1)
		       : weekday_of(at + 1) >= 0 ? read_weekday(phrase, at + 1, order - 1)
		                                 : NULL;
	if (unit_of(at) >= 0)
		return read_step(phrase, at, 1);
	if (weekday_of(at) >= 0)
		return read_weekday(phrase, at, 0) + (at[1].kind == ',');
	if (month_of(at) < 0)
		return read_zone(phrase, at, now);
	if (at[1].kind != NUMBER)
		return NULL;
	set_date(phrase, month_of(at) + 1, at[1].value);
	if (at[2].kind != ',' || at[3].kind != NUMBER)
		return at + 2;
	set_year(phrase, at[3].value, at[3].digits);
	return at + 4;
}

bool phrase_read(struct phrase *phrase, const char *text, time_t now)
{
	/* There are END tokens on both sides, so that an item can look around freely. */
	struct token tokens[MOST_TOKENS + 6] = { { 0 } };
	const struct token *at = tokens + 1;

	for (int i = 1; i == 1 || tokens[i - 1].kind != END; i++)
		if (i > MOST_TOKENS || !token_scan(&text, &tokens[i]))
			return false;
	while (at && at->kind != END) {
		if (at->kind == NUMBER)
			at = read_from_number(phrase, at);
		else if (at->kind == WORD)
			at = read_from_word(phrase, at, now);
		else if (at->kind == SIGNED && unit_of(at + 1) >= 0)
			at = read_step(phrase, at + 1, at->value);
		else
			at = NULL;
	}
	return at && phrase->dates <= 1 && phrase->times <= 1 && phrase->weekdays <= 1 &&
	       phrase->zones + phrase->seasons <= 1;
}
