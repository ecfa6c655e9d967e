// What samples.h, which a test writes, and the programs that include it share.
struct sample {
  const dds_topic_descriptor_t *type;
  void (*fill)(void *);
};

#define ALLOCATE(pointer, count) ((pointer) = calloc((count), sizeof *(pointer)))

static void print_hex(const unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
}
