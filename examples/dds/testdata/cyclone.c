// A peer on Cyclone DDS, in the domain that its argument names. CYCLONEDDS_URI keeps it on loopback.
//
// It answers each sample of "readings" on "answers", with the quality doubled and the tags
// replaced by a text of all that it read. It disposes there what is disposed here. It answers
// each text of "rt/chatter" on "rt/answers". It ends with its standard input.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "dds/dds.h"
#include "demo.h"

static dds_entity_t endpoint(dds_entity_t participant, const dds_topic_descriptor_t *type, const char *name, bool writes) {
  dds_qos_t *qos = dds_create_qos();
  dds_qset_reliability(qos, DDS_RELIABILITY_RELIABLE, DDS_SECS(10));
  dds_qset_history(qos, DDS_HISTORY_KEEP_ALL, 0);
  dds_entity_t topic = dds_create_topic(participant, type, name, NULL, NULL);
  dds_entity_t entity = (writes ? dds_create_writer : dds_create_reader)(participant, topic, qos, NULL);
  if (entity < 0) {
    fprintf(stderr, "%s: %s\n", name, dds_strretcode(entity));
    exit(1);
  }
  dds_delete_qos(qos);
  return entity;
}

static void answer(dds_entity_t writer, demo_Reading r) {
  char text[256], *tags[] = {text};
  snprintf(text, sizeof text, "%u %s %u %d:%g %u %.8s", r.source.id, r.source.site, r.quality, r.level._d,
           r.level._d == 1 ? r.level._u.analog : r.level._u.digital, r.tags._length,
           r.tags._length ? r.tags._buffer[r.tags._length - 1] : "-");
  r.quality *= 2;
  r.tags = (dds_sequence_string){._length = 1, ._buffer = tags};
  dds_write(writer, &r);
}

int main(int argc, char **argv) {
  dds_entity_t participant = dds_create_participant(atoi(argv[1]), NULL, NULL);
  dds_entity_t readings = endpoint(participant, &demo_Reading_desc, "readings", false);
  dds_entity_t answers = endpoint(participant, &demo_Reading_desc, "answers", true);
  dds_entity_t chatter = endpoint(participant, &std_msgs_msg_dds__String__desc, "rt/chatter", false);
  dds_entity_t replies = endpoint(participant, &std_msgs_msg_dds__String__desc, "rt/answers", true);
  while (poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, 2) == 0) {
    dds_sample_info_t info;
    for (void *sample = NULL; dds_take(readings, &sample, &info, 1, 1) > 0; sample = NULL) {
      if (info.valid_data) {
        answer(answers, *(demo_Reading *)sample);
      } else if (info.instance_state == DDS_IST_NOT_ALIVE_DISPOSED) {
        dds_dispose(answers, sample);
      }
      dds_return_loan(readings, &sample, 1);
    }
    for (void *sample = NULL; dds_take(chatter, &sample, &info, 1, 1) > 0; sample = NULL) {
      if (info.valid_data) {
        char text[256];
        snprintf(text, sizeof text, "heard %s", ((std_msgs_msg_dds__String_ *)sample)->data);
        dds_write(replies, &(std_msgs_msg_dds__String_){text});
      }
      dds_return_loan(chatter, &sample, 1);
    }
  }
  return dds_delete(participant) < 0;
}
