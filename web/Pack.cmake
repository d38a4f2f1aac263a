# Writes `module`.xz, which is a fifth smaller than a host's gzip would make it. src/unpack.ts reads it.
# The format holds no name, and refuses any encoding for one but OEM.
file(ARCHIVE_CREATE OUTPUT ${module}.xz PATHS ${module} FORMAT raw COMPRESSION XZ ENCODING OEM)
