/* Sends an archive to a stream, compressed in a form that the kernel unpacks. */
#pragma once

#include "deploy/image/format.h"

#include <archive.h>

/* Opens the archive, whose format is set. Returns a libarchive status. */
int sink_open(struct region *region, struct archive *archive, enum compression compression,
              FILE *stream);
