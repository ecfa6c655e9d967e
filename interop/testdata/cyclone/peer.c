// Answers one request a line with a payload in hex, "refused" or "crashed". N picks
// a sample, and with it a type, from the table in samples.h, which the test writes.
//
//   write N ID     Cyclone's bytes for the sample, under representation ID
//   read N HEX     reads HEX as the type, and writes what it read in XCDR2
//   publish N -    sends the sample through a writer; the bytes that a reader gets
//   deliver N HEX  sends HEX through a writer; the reader's sample in XCDR2
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <dds/dds.h>
#include <dds/ddsi/ddsi_cdrstream.h>

#include "sample.h"
#include "types.h"

#include "samples.h"

enum { HEADER = 4, CDR2 = 6, IS_LITTLE_ENDIAN = 1 };

static void need(bool ok) {
  if (!ok) {
    puts("refused");
    exit(0);
  }
}

static uint32_t version_of(int id) { return id < CDR2 ? 1 : 2; }

// id gives the version and byte order; the type's extensibility gives the rest.
static void write_value(const dds_topic_descriptor_t *type, const void *value, int id) {
  enum ddsi_sertype_extensibility extensibility = DDSI_SERTYPE_EXT_FINAL;
  dds_stream_extensibility(type->m_ops, &extensibility);
  need(version_of(id) >= dds_stream_minimum_xcdr_version(type->m_ops));
  dds_ostream_t out;
  dds_ostream_init(&out, 0, version_of(id));
  need(id & IS_LITTLE_ENDIAN ? dds_stream_writeLE((dds_ostreamLE_t *)&out, value, type->m_ops)
                             : dds_stream_writeBE((dds_ostreamBE_t *)&out, value, type->m_ops));
  id += extensibility == DDSI_SERTYPE_EXT_APPENDABLE ? 2 : extensibility == DDSI_SERTYPE_EXT_MUTABLE ? 4 : 0;
  printf("%04x0000", id);
  print_hex(out.m_buffer, out.m_index);
  putchar('\n');
}

static void read_value(const dds_topic_descriptor_t *type, void *value, unsigned char *payload, size_t size) {
  bool swap = (payload[1] & IS_LITTLE_ENDIAN) != (DDSRT_ENDIAN == DDSRT_LITTLE_ENDIAN);
  uint32_t version = version_of(payload[1]), body_size = size - HEADER, used = 0;
  char *body = memcpy(malloc(body_size + 1), payload + HEADER, body_size);
  need(dds_stream_normalize_data(body, &used, body_size, swap, version, type->m_ops) && used == body_size);
  dds_istream_t in;
  dds_istream_init(&in, body_size, body, version);
  dds_stream_read(&in, value, type->m_ops);
}

// exchange runs a writer and a reader. CYCLONEDDS_URI keeps them on the loopback
// interface.
static void exchange(const struct sample *sample, void *value, unsigned char *payload, size_t size) {
  need(getenv("CYCLONEDDS_URI"));
  dds_entity_t participant = dds_create_participant(DDS_DOMAIN_DEFAULT, NULL, NULL);
  dds_entity_t topic = dds_create_topic(participant, sample->type, "exchange", NULL, NULL);
  dds_entity_t reader = dds_create_reader(participant, topic, NULL, NULL);
  dds_entity_t writer = dds_create_writer(participant, topic, NULL, NULL);
  dds_entity_t waitset = dds_create_waitset(participant);
  need(dds_waitset_attach(waitset, dds_create_readcondition(reader, DDS_ANY_STATE), 0) == DDS_RETCODE_OK);

  struct ddsi_serdata *data;
  dds_sample_info_t info;
  need(dds_write(writer, value) == DDS_RETCODE_OK && dds_waitset_wait(waitset, NULL, 0, DDS_SECS(10)) == 1);
  need(dds_takecdr(reader, &data, 1, &info, DDS_ANY_STATE) == 1);
  if (payload) {
    // The first sample served to get hold of the topic's serializer.
    ddsrt_iovec_t part = {.iov_base = payload, .iov_len = size};
    data = ddsi_serdata_from_ser_iov(data->type, SDK_DATA, 1, &part, size);
    need(data && dds_writecdr(writer, data) == DDS_RETCODE_OK && dds_waitset_wait(waitset, NULL, 0, DDS_SECS(10)) == 1);
    void *received = calloc(1, sample->type->m_size);
    need(dds_take(reader, &received, &info, 1, 1) == 1 && info.valid_data);
    write_value(sample->type, received, CDR2 | IS_LITTLE_ENDIAN);
  } else {
    payload = malloc(size = ddsi_serdata_size(data));
    ddsi_serdata_to_ser(data, 0, size, payload);
    print_hex(payload, size);
    putchar('\n');
  }
  dds_delete(participant);
}

static void answer(const char *verb, const struct sample *sample, const char *argument) {
  size_t size;
  unsigned char *payload = parse_hex(argument, &size);
  void *value = calloc(1, sample->type->m_size + 1);
  if (strcmp(verb, "read") == 0) {
    read_value(sample->type, value, payload, size);
    write_value(sample->type, value, CDR2 | IS_LITTLE_ENDIAN);
    return;
  }
  sample->fill(value);
  if (strcmp(verb, "write") == 0)
    write_value(sample->type, value, atoi(argument));
  else
    exchange(sample, value, size ? payload : NULL, size);
}

int main(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  char verb[16], *argument;
  for (int n, status; scanf("%15s %d %ms", verb, &n, &argument) == 3; free(argument)) {
    // Cyclone aborts on some input, which should fail one request and not all.
    fflush(stdout);
    if (fork() == 0) {
      close(STDIN_FILENO);
      alarm(30);
      answer(verb, &samples[n], argument);
      exit(0);
    }
    if (wait(&status) < 0 || status != 0) puts("crashed");
  }
}
