/*
 * A trace tells what a command really depended on. A library that is preloaded into each of its
 * processes appends notes to the file that TRACE_VARIABLE names. A note is a tag, a text and a NUL.
 */
#pragma once

#define TRACE_VARIABLE "CRUNCH_TRACE"

enum trace_tag : char {
	TRACE_FOUND = 'f',   /* the absolute path of a file that was read or looked at */
	TRACE_MISSING = 'm', /* of one that was looked for in vain */
	TRACE_LISTED = 'l',  /* of a folder whose entries were read */
	TRACE_WRITTEN = 'w',
	TRACE_SCRIPT = 's', /* a script that was run, which may read variables without getenv */
	TRACE_VARIABLE_READ = 'v',
};
