// Prints, for each pair of types in pairs.h, 1 if a reader of the first matches a
// writer of the second, and otherwise 0. The argument, 1 or 2, is the writer's XCDR version.
#include <stdio.h>
#include <stdlib.h>

#include "dds/dds.h"
#include "types.h"

static const dds_topic_descriptor_t *pairs[][2] = {
#include "pairs.h"
};

static dds_return_t must(dds_return_t result, const char *what) {
  if (result < 0) {
    fprintf(stderr, "%s: %s\n", what, dds_strretcode(result));
    exit(1);
  }
  return result;
}

// Each pair gets a domain of its own: the answer of Cyclone 0.10 depends on the
// types that it has seen before.
static unsigned matches(const dds_topic_descriptor_t *pair[2], const dds_qos_t *qos) {
  dds_entity_t endpoints[2];
  for (int i = 0; i < 2; i++) {
    const char *type = pair[i]->m_typename;
    dds_entity_t participant = must(dds_create_participant(57, NULL, NULL), "participant");
    dds_entity_t topic = must(dds_create_topic(participant, pair[i], "pair", NULL, NULL), type);
    endpoints[i] = i == 0 ? dds_create_reader(participant, topic, NULL, NULL) : dds_create_writer(participant, topic, qos, NULL);
    if (i == 0 || endpoints[i] != DDS_RETCODE_BAD_PARAMETER) { // a writer refuses an encoding that its type cannot have
      must(endpoints[i], type);
    }
  }
  // Within one process, matching is over when the second endpoint has been created.
  dds_subscription_matched_status_t status;
  must(dds_get_subscription_matched_status(endpoints[0], &status), "status");
  must(dds_delete(DDS_CYCLONEDDS_HANDLE), "delete");
  return status.current_count;
}

int main(int argc, char **argv) {
  bool xcdr1 = argc > 1 && argv[1][0] == '1';
  dds_qos_t *qos = dds_create_qos();
  dds_qset_data_representation(qos, 1, (dds_data_representation_id_t[]){xcdr1 ? DDS_DATA_REPRESENTATION_XCDR1 : DDS_DATA_REPRESENTATION_XCDR2});
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    printf("%u\n", matches(pairs[i], qos));
  }
  dds_delete_qos(qos);
  return 0;
}
