#include "lib/prog.h"

#include <signal.h>

/* Each list of names gives its bits in order. */
enum {
	NOTRUNC = 1,
	SYNC = 2,
	NOERROR = 4,
	FSYNC = 8,
	FDATASYNC = 16,
	SWAB = 32,
	LCASE = 64,
	UCASE = 128,
	BLOCK = 256,
	UNBLOCK = 512,
	SPARSE = 1024,
	EXCL = 2048,
	NOCREAT = 4096
};
static const char conversion_names[] =
	"notrunc,sync,noerror,fsync,fdatasync,swab,lcase,ucase,block,unblock,sparse,excl,nocreat";
enum {
	FULLBLOCK = 1,
	COUNT_BYTES = 2,
	SKIP_BYTES = 4,
	SEEK_BYTES = 8,
	APPEND = 16,
	DIRECT = 32,
	SYNCED = 64,
	DSYNCED = 128,
	NONBLOCK = 256,
	NOFOLLOW = 512
};
static const char flag_names[] =
	"fullblock,count_bytes,skip_bytes,seek_bytes,append,direct,sync,dsync,nonblock,nofollow";
enum { NONE = 1, NOXFER = 2, PROGRESS = 4 };
static const char status_names[] = "none,noxfer,progress";
enum key {
	IF,
	OF,
	CONV,
	IFLAG,
	OFLAG,
	STATUS,
	BS,
	IBS,
	OBS,
	CBS,
	COUNT_KEY,
	SKIP,
	SEEK,
	ISEEK,
	OSEEK
};
static const char key_names[] =
	"if,of,conv,iflag,oflag,status,bs,ibs,obs,cbs,count,skip,seek,iseek,oseek";

struct side {
	int fd;
	const char *name;
	unsigned flags;
	size_t size; /* Of a block. */
	count_t start, whole, partial;
};

static struct side in = { .fd = STDIN_FILENO, .name = "standard input", .size = 512 };
static struct side out = { .fd = STDOUT_FILENO, .name = "standard output", .size = 512 };
static unsigned conversions, status;
static count_t limit = COUNT_MAX, record_size, column, spaces, truncated, written;
static char *gathering; /* The output block being filled. */
static size_t gathered;
static bool reblock = true, named_input, named_output, ends_in_hole, progress_shown;
static struct timespec started;
static volatile sig_atomic_t caught;

static int name_index(const char *names, const char *word, size_t size)
{
	for (int index = 0; *names; index++) {
		size_t length = strcspn(names, ",");

		if (length == size && !memcmp(names, word, size))
			return index;
		names += length + (names[length] == ',');
	}
	die("unsupported operand '%.*s'", (int)size, word);
}

static unsigned bits_parse(const char *names, char *list)
{
	unsigned bits = 0;

	for (const char *word; (word = strsep(&list, ","));)
		bits |= 1u << name_index(names, word, strlen(word));
	return bits;
}

static size_t block_size_parse(const char *text)
{
	count_t size = size_or_die(text);

	if (!size || size > SIZE_MAX / 4)
		die("invalid block size '%s'", text);
	return size;
}

static void read_operand(char *operand, size_t *both_sizes)
{
	size_t size = strcspn(operand, "=");
	enum key key = name_index(operand[size] ? key_names : "", operand, size);
	struct side *side = *operand == 'o' || key == SEEK ? &out : &in;
	char *value = operand + size + 1;

	if (key == IF || key == OF) {
		side->name = value;
		*(key == IF ? &named_input : &named_output) = true;
	} else if (key == CONV) {
		conversions |= bits_parse(conversion_names, value);
	} else if (key == IFLAG || key == OFLAG) {
		side->flags |= bits_parse(flag_names, value);
	} else if (key == STATUS) {
		status = bits_parse(status_names, value);
	} else if (key <= OBS) {
		*(key == BS ? both_sizes : &side->size) = block_size_parse(value);
	} else if (key == CBS) {
		record_size = block_size_parse(value);
	} else {
		*(key == COUNT_KEY ? &limit : &side->start) = size_or_die(value);
		if (strchr(value, 'B'))
			side->flags |= key == COUNT_KEY ? COUNT_BYTES
			               : side == &in    ? SKIP_BYTES
			                                : SEEK_BYTES;
	}
}

static void read_operands(char **operands)
{
	size_t both_sizes = 0;

	for (; *operands; operands++)
		read_operand(*operands, &both_sizes);
	if (!record_size)
		conversions &= ~(BLOCK | UNBLOCK);
	if (!(~conversions & (BLOCK | UNBLOCK)) || !(~conversions & (LCASE | UCASE)) ||
	    !(~conversions & (EXCL | NOCREAT)))
		die("the conversions contradict each other");
	if (both_sizes) {
		in.size = out.size = both_sizes;
		reblock = conversions & (BLOCK | UNBLOCK | SWAB | LCASE | UCASE);
	}
}

static void show_rate(const char *end)
{
	char rooms[2][NUMBER_ROOM];
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	double seconds = now.tv_sec - started.tv_sec + (now.tv_nsec - started.tv_nsec + 1) / 1e9;
	dprintf(STDERR_FILENO, "%llu bytes (%s) copied, %.3f s, %s/s%s", written,
	        number_human(rooms[0], written), seconds, number_human(rooms[1], written / seconds),
	        end);
}

static void show_totals(void)
{
	if (status & NONE)
		return;
	dprintf(STDERR_FILENO, "%s%llu+%llu records in\n%llu+%llu records out\n",
	        progress_shown ? "\n" : "", in.whole, in.partial, out.whole, out.partial);
	if (truncated)
		dprintf(STDERR_FILENO, "%llu truncated record%s\n", truncated,
		        truncated > 1 ? "s" : "");
	if (!(status & NOXFER))
		show_rate("\n");
}

static _Noreturn void stop_on(const struct side *side)
{
	fail_on(side->name);
	show_totals();
	exit(1);
}

static void catch_signal(int signal)
{
	caught = signal;
}

static void watch_signal(int signal)
{
	struct sigaction action = { .sa_handler = catch_signal }, old;

	/* Without SA_RESTART, so that a blocked read or write returns. */
	if (!sigaction(signal, &action, &old) && signal == SIGINT && old.sa_handler == SIG_IGN)
		sigaction(signal, &old, NULL);
}

static void attend_signal(void)
{
	int number = caught;

	caught = 0;
	if (number == SIGALRM) {
		show_rate("   \r");
		progress_shown = true;
		alarm(1);
	} else if (number) {
		show_totals();
	}
	if (number == SIGINT) {
		signal(SIGINT, SIG_DFL);
		raise(SIGINT);
	}
}

static void open_side(struct side *side, bool named, int access)
{
	static const int meanings[] = {
		O_APPEND, O_DIRECT, O_SYNC, O_DSYNC, O_NONBLOCK, O_NOFOLLOW
	};
	int flags = 0;

	for (size_t i = 0; i < COUNT(meanings); i++)
		if (side->flags & APPEND << i)
			flags |= meanings[i];
	if (named)
		side->fd = output_open(AT_FDCWD, side->name, access | flags, 0666);
	if (side->fd < 0 ||
	    (!named && flags && fcntl(side->fd, F_SETFL, fcntl(side->fd, F_GETFL) | flags)))
		die_on(side->name);
	long long bytes = side->start;
	if (!(side->flags & (side == &in ? SKIP_BYTES : SEEK_BYTES)) &&
	    __builtin_mul_overflow(bytes, side->size, &bytes))
		die("%s: the offset is too large", side->name);
	side->start = bytes;
}

/* O_DIRECT needs memory that starts on a page. */
static char *allocate_block(size_t size)
{
	char *memory = allocate(size + 4095);

	return memory + (-(uintptr_t)memory & 4095);
}

static void position_output(void)
{
	struct stat source, target;

	if (named_output && !(conversions & NOTRUNC) && !fstat(out.fd, &target) &&
	    S_ISREG(target.st_mode)) {
		if (!fstat(in.fd, &source) && same_file(&source, &target) && limit &&
		    out.start < (count_t)source.st_size)
			die("%s: input and output are the same file; use conv=notrunc", out.name);
		if (ftruncate(out.fd, out.start))
			die_on(out.name);
	}
	if (out.start && lseek(out.fd, out.start, SEEK_CUR) < 0)
		die_on(out.name);
}

/* Returns how much was read. If a failure ended it, *error is its errno, and otherwise 0. */
static size_t read_block(char *block, size_t size, int *error)
{
	size_t have = 0;

	*error = 0;
	while (have < size && (!have || in.flags & FULLBLOCK)) {
		attend_signal();
		ssize_t got = read(in.fd, block + have, size - have);
		if (got > 0) {
			have += got;
		} else if (!got || errno != EINTR) {
			*error = got ? errno : 0;
			break;
		}
	}
	return have;
}

static void position_input(char *block)
{
	bool seekable = lseek(in.fd, in.start, SEEK_CUR) >= 0;
	int error;

	/* A read cut short by a bad sector must not be padded, or all that follows would shift. */
	if (seekable && conversions & NOERROR)
		in.flags |= FULLBLOCK;
	for (size_t got = 1; !seekable && in.start && got; in.start -= got) {
		got = read_block(block, in.start < in.size ? in.start : in.size, &error);
		if (error)
			stop_on(&in);
	}
}

static void write_block(const char *data, size_t size)
{
	size_t done = 0;

	ends_in_hole = conversions & SPARSE && !(out.flags & APPEND) && !data[0] &&
	               !memcmp(data, data + 1, size - 1) && lseek(out.fd, size, SEEK_CUR) >= 0;
	if (ends_in_hole)
		written += done = size;
	/* A direct write must be of whole sectors, which the last one need not be. */
	if (out.flags & DIRECT && size < out.size)
		fcntl(out.fd, F_SETFL, fcntl(out.fd, F_GETFL) & ~O_DIRECT);
	while (done < size) {
		attend_signal();
		errno = ENOSPC;
		ssize_t put = write(out.fd, data + done, size - done);
		if (put > 0) {
			done += put;
			written += put;
		} else if (errno != EINTR) {
			out.partial += done > 0;
			stop_on(&out);
		}
	}
	++*(size == out.size ? &out.whole : &out.partial);
}

static void gather(const char *data, size_t size)
{
	for (size_t step; size; data += step, size -= step) {
		step = size < out.size - gathered ? size : out.size - gathered;
		if (step == out.size && !(out.flags & DIRECT)) {
			write_block(data, step);
			continue;
		}
		memcpy(gathering + gathered, data, step);
		gathered += step;
		if (gathered == out.size) {
			write_block(gathering, gathered);
			gathered = 0;
		}
	}
}

static void block_byte(char c)
{
	if (c == '\n') {
		for (; column < record_size; column++)
			gather(" ", 1);
		column = 0;
	} else if (column++ < record_size) {
		gather(&c, 1);
	} else {
		truncated += column == record_size + 1;
	}
}

static void unblock_byte(char c)
{
	if (c == ' ') {
		spaces++;
	} else {
		for (; spaces; spaces--)
			gather(" ", 1);
		gather(&c, 1);
	}
	if (++column == record_size) {
		column = spaces = 0;
		gather("\n", 1);
	}
}

static void pass_on(const char *data, size_t size)
{
	if (!reblock)
		write_block(data, size);
	else if (!(conversions & (BLOCK | UNBLOCK)))
		gather(data, size);
	else
		for (size_t i = 0; i < size; i++)
			(conversions & BLOCK ? block_byte : unblock_byte)(data[i]);
}

/* With size 0, passes on a byte that was waiting for its pair. */
static void convert(char *data, size_t size)
{
	static char pair[2];
	static bool half;

	for (size_t i = 0; conversions & (LCASE | UCASE) && i < size; i++)
		if ((unsigned)data[i] - (conversions & LCASE ? 'A' : 'a') < 26)
			data[i] ^= 0x20;
	if (!(conversions & SWAB) && size)
		pass_on(data, size);
	for (size_t i = 0; conversions & SWAB && i < size; i++) {
		half = !half;
		pair[half] = data[i];
		if (!half)
			pass_on(pair, 2);
	}
	if (half && !size)
		pass_on(pair + 1, 1);
}

/* Reports a failed read. With conv=noerror it skips the rest of the block and returns true. */
static bool recover(int error, size_t rest)
{
	if (!(conversions & NOERROR) || error == EISDIR || error == EBADF || error == EINVAL)
		return fail_on(in.name);
	notice("%s: %m", in.name);
	show_totals();
	/* A device refuses to seek past its end. */
	if (lseek(in.fd, rest, SEEK_CUR) < 0)
		lseek(in.fd, 0, SEEK_END);
	return true;
}

static void copy(char *block)
{
	for (bool going = true; going && limit;) {
		size_t want = in.flags & COUNT_BYTES && limit < in.size ? limit : in.size;
		int error;
		size_t got = read_block(block, want, &error);

		going = error ? recover(error, want - got) : got > 0;
		if (!going && !got)
			break;
		limit -= !(in.flags & COUNT_BYTES) ? 1 : error ? want : got;
		if (got || conversions & SYNC)
			++*(got == in.size ? &in.whole : &in.partial);
		if (conversions & SYNC) {
			memset(block + got, conversions & (BLOCK | UNBLOCK) ? ' ' : 0,
			       in.size - got);
			got = in.size;
		}
		if (got)
			convert(block, got);
	}
}

static void complete_output(void)
{
	struct stat st;

	convert("", 0);
	if (column && conversions & BLOCK)
		block_byte('\n');
	else if (column)
		gather("\n", 1);
	if (gathered)
		write_block(gathering, gathered);
	off_t end = ends_in_hole ? lseek(out.fd, 0, SEEK_CUR) : 0;
	if ((end > 0 && !fstat(out.fd, &st) && S_ISREG(st.st_mode) && st.st_size < end &&
	     ftruncate(out.fd, end)) ||
	    (conversions & FSYNC ? fsync(out.fd) : conversions & FDATASYNC && fdatasync(out.fd)) ||
	    close(out.fd))
		stop_on(&out);
}

int main(int argc, char **argv)
{
	(void)argc;
	read_operands(options_parse(
		argv, "", "[if=FILE] [of=FILE] [bs=N] [count=N] [skip=N] [seek=N] [conv=LIST]..."));
	open_side(&in, named_input, O_RDONLY);
	open_side(&out, named_output,
	          O_WRONLY | (conversions & NOCREAT ? 0 : O_CREAT) |
	                  (conversions & EXCL ? O_EXCL : 0));
	clock_gettime(CLOCK_MONOTONIC, &started);
	watch_signal(SIGUSR1);
	watch_signal(SIGINT);
	if (status & PROGRESS) {
		watch_signal(SIGALRM);
		alarm(1);
	}
	char *block = allocate_block(in.size);
	gathering = allocate_block(reblock ? out.size : 0);
	position_input(block);
	position_output();
	copy(block);
	complete_output();
	show_totals();
	return finish();
}
