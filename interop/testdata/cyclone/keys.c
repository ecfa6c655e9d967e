// Prints two lines for each sample in samples.h, for XCDR1 and then for XCDR2: the key-only
// payload that disposes of it, its key hash, and whether it finds that instance in the key-only
// payload and in the sample on the next line of the input. It prints "refused" if the type lacks
// the encoding.
// CYCLONEDDS_URI keeps the participant on the loopback interface.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <dds/dds.h>
#include <dds/ddsi/ddsi_serdata.h>

#include "sample.h"
#include "types.h"

#include "samples.h"

static bool is_instance(const struct ddsi_serdata *data, enum ddsi_serdata_kind kind, const char *hex) {
  size_t size;
  unsigned char *payload = parse_hex(hex, &size);
  struct ddsi_serdata *given = ddsi_serdata_from_ser_iov(data->type, kind, 1, &(ddsrt_iovec_t){payload, size}, size);
  return given && ddsi_serdata_eqkey(given, data);
}

static void print_key(dds_entity_t participant, const struct sample *sample, const char *name, dds_data_representation_id_t encoding) {
  char *given_key, *given_sample;
  if (scanf("%ms %ms", &given_key, &given_sample) != 2) exit(1);
  dds_qos_t *qos = dds_create_qos();
  dds_qset_data_representation(qos, 1, &encoding);
  dds_entity_t topic = dds_create_topic(participant, sample->type, name, qos, NULL);
  dds_delete_qos(qos);
  if (topic < 0) {
    puts("refused");
    return;
  }
  void *value = calloc(1, sample->type->m_size);
  sample->fill(value);
  // A sample that goes through a writer gets hold of the topic's serializer.
  dds_entity_t reader = dds_create_reader(participant, topic, NULL, NULL);
  dds_write(dds_create_writer(participant, topic, NULL, NULL), value);
  struct ddsi_serdata *data;
  dds_sample_info_t info;
  if (dds_takecdr(reader, &data, 1, &info, DDS_ANY_STATE) != 1) exit(1);

  struct ddsi_serdata *key = ddsi_serdata_from_sample(data->type, SDK_KEY, value);
  size_t size = ddsi_serdata_size(key);
  unsigned char *payload = malloc(size);
  ddsi_serdata_to_ser(key, 0, size, payload);
  print_hex(payload, size);
  putchar(' ');
  struct ddsi_keyhash hash;
  ddsi_serdata_get_keyhash(data, &hash, false);
  print_hex(hash.value, sizeof hash.value);
  printf(" %d %d\n", is_instance(data, SDK_KEY, given_key), is_instance(data, SDK_DATA, given_sample));
}

int main(void) {
  if (!getenv("CYCLONEDDS_URI")) return 1;
  dds_entity_t participant = dds_create_participant(DDS_DOMAIN_DEFAULT, NULL, NULL);
  for (size_t i = 0; i < 2 * sizeof samples / sizeof *samples; i++) {
    char name[32];
    snprintf(name, sizeof name, "keys%zu", i);
    print_key(participant, &samples[i / 2], name, i % 2 ? DDS_DATA_REPRESENTATION_XCDR2 : DDS_DATA_REPRESENTATION_XCDR1);
  }
  return dds_delete(participant) < 0;
}
