#include "prog.h"

enum { MOST_LINKS = 40 };

/* Replaces what is left of the path, from `rest` on, with the link's text and that remainder. */
static void splice_link(struct buffer *todo, const char *rest, struct buffer *link)
{
	struct buffer spare = *todo;

	buffer_add_text(link, rest);
	*todo = *link;
	*link = spare;
}

bool path_resolve(const char *path, int rule, struct buffer *done)
{
	static struct buffer todo, link;
	char here[PATH_MAX] = "";
	int links = 0;
	struct stat st;

	errno = ENOENT;
	if (!*path || (*path != '/' && !getcwd(here, sizeof here)))
		return false;
	todo.size = done->size = 0;
	buffer_add_text(&todo, path);
	buffer_add_text(done, here[1] ? here : "");
	for (const char *at = todo.data; *(at += strspn(at, "/"));) {
		size_t size = strcspn(at, "/"), before = done->size;
		bool dots = size <= 2 && at[0] == '.' && at[size - 1] == '.';

		if (!dots) {
			buffer_add_text(done, "/");
			buffer_add(done, at, size);
		}
		if (dots && size == 2 && done->size)
			done->size = strrchr(done->data, '/') - done->data;
		done->data[done->size] = '\0';
		at += size;
		if (dots)
			continue;
		if (lstat(done->data, &st)) {
			if (rule == 'e' ||
			    (rule == 'f' && (errno != ENOENT || at[strspn(at, "/")])))
				return false;
		} else if (S_ISLNK(st.st_mode) && (links++ < MOST_LINKS || rule != 'm')) {
			errno = ELOOP;
			if (links > MOST_LINKS || !link_load(AT_FDCWD, done->data, &link))
				return false;
			done->size = *link.data == '/' ? 0 : before;
			done->data[done->size] = '\0';
			splice_link(&todo, at, &link);
			at = todo.data;
		} else if (*at && !S_ISDIR(st.st_mode) && rule != 'm') {
			errno = ENOTDIR;
			return false;
		}
	}
	buffer_add_text(done, done->size ? "" : "/");
	return true;
}
