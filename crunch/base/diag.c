#include "base/diag.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum { BAR_WIDTH = 20 };

static void report(struct diag *diag, struct place place, const char *kind, const char *format,
                   va_list args)
{
	int saved = errno; /* for %m */

	if (!diag->stream)
		return;
	diag_progress_end(diag);
	fputs(place.file ? place.file : program_invocation_short_name, diag->stream);
	if (place.line)
		fprintf(diag->stream, ":%u", place.line);
	fprintf(diag->stream, ": %s", kind);
	errno = saved;
	vfprintf(diag->stream, format, args);
	fputc('\n', diag->stream);
}

void diag_fail(struct diag *diag, struct place place, const char *format, ...)
{
	va_list args;

	diag->errors++;
	diag->muted = false;
	va_start(args, format);
	report(diag, place, "", format, args);
	va_end(args);
}

void diag_warning(struct diag *diag, struct place place, const char *format, ...)
{
	va_list args;

	diag->muted = diag->quiet;
	if (diag->muted)
		return;
	va_start(args, format);
	report(diag, place, "warning: ", format, args);
	va_end(args);
}

void diag_note(struct diag *diag, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int length = diag->muted || !diag->stream ? -1 : vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		return;
	for (char *rest = text; rest && *rest;)
		fprintf(diag->stream, "  %s\n", strsep(&rest, "\n"));
	free(text);
}

void diag_progress(struct diag *diag, size_t done, size_t total, const char *label)
{
	struct winsize size;

	if (diag->quiet || !diag->stream || ioctl(fileno(diag->stream), TIOCGWINSZ, &size) != 0)
		return;
	int room = (size.ws_col ? size.ws_col : 80) - 1;
	fputs("\r\033[K", diag->stream);
	if (total) {
		char bar[BAR_WIDTH + 1] = "";

		memset(bar, '#', BAR_WIDTH * (done < total ? done : total) / total);
		room -= fprintf(diag->stream, "[%-*s] %zu/%zu ", BAR_WIDTH, bar, done, total);
	}
	fprintf(diag->stream, "%.*s", room > 0 ? room : 0, label);
	fflush(diag->stream);
	diag->progress_shown = true;
}

void diag_progress_end(struct diag *diag)
{
	if (diag->progress_shown)
		fputs("\r\033[K", diag->stream);
	diag->progress_shown = false;
}
