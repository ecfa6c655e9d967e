// A Cyclone DDS 0.10 type whose samples are payloads that Go has encoded.
#ifndef PAYLOAD_H
#define PAYLOAD_H

#include <dds/dds.h>
#include <dds/ddsi/ddsi_serdata.h>

typedef struct {
  struct ddsi_serdata serdata;
  unsigned char key_hash[16];
  uint32_t size; // 0 if a peer sent only the hash
  unsigned char bytes[];
} payload;

typedef struct {
  struct ddsi_sertype sertype;
  uintptr_t hasher;                         // a handle for goKeyHash
  ddsi_sertype_cdr_data_t information, map; // empty if the type is not announced
} payload_type;

// The type takes over information and map, which come from malloc.
struct ddsi_sertype *new_type(const char *name, bool keyed, uintptr_t hasher, ddsi_sertype_cdr_data_t information,
                              ddsi_sertype_cdr_data_t map);

// Writes a sample, or with a status of 1 (disposed) or 2 (unregistered) a key-only payload.
dds_return_t write_payload(dds_entity_t writer, const struct ddsi_sertype *type, uint32_t status, void *bytes, size_t size);

// Takes one payload, and returns 1, or 0 if there is none.
dds_return_t take_payload(dds_entity_t reader, struct ddsi_serdata **taken, dds_sample_info_t *info);

// Makes a writer of one encoding, or a reader of both.
dds_entity_t new_endpoint(dds_entity_t participant, dds_entity_t topic, bool writes, bool xcdr2, bool best_effort);

#endif
