// What samples.h, which a test writes, and the programs that include it share.
struct sample {
  const dds_topic_descriptor_t *type;
  void (*fill)(void *);
};

#define ALLOCATE(pointer, count) ((pointer) = calloc((count), sizeof *(pointer)))

static void print_hex(const unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
}

static unsigned char *parse_hex(const char *hex, size_t *size) {
  *size = strlen(hex) / 2;
  unsigned char *bytes = calloc(*size + 4, 1);
  for (size_t i = 0; i < *size; i++) bytes[i] = strtol((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
  return bytes;
}
