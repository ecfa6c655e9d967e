#include "payload.h"

#include <dds/ddsi/ddsi_typelib.h>
#include <dds/ddsi/q_radmin.h>
#include <dds/ddsrt/heap.h>
#include <dds/ddsrt/mh3.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

#define PAYLOAD(serdata) ((payload *)(serdata))
#define TYPE(sertype) ((payload_type *)(sertype))

static payload *new_payload(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, size_t size) {
  payload *p = ddsrt_calloc(1, sizeof *p + size + 3); // Cyclone reads up to a multiple of 4
  ddsi_serdata_init(&p->serdata, type, kind);
  p->size = (uint32_t)size;
  return p;
}

// Finds the payload's instance. Cyclone drops, with a warning, one that Go cannot decode.
static struct ddsi_serdata *identify(payload *p) {
  const struct ddsi_sertype *type = p->serdata.type;
  if (p->size > 0 && !goKeyHash(TYPE(type)->hasher, p->serdata.kind == SDK_KEY, p->bytes, p->size, p->key_hash)) {
    ddsrt_free(p);
    return NULL;
  }
  p->serdata.hash = ddsrt_mh3(p->key_hash, sizeof p->key_hash, type->serdata_basehash);
  return &p->serdata;
}

static struct ddsi_serdata *from_fragments(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                           const struct nn_rdata *f, size_t size) {
  payload *p = new_payload(type, kind, size);
  for (; f != NULL && f->min < size; f = f->nextfrag) {
    size_t end = f->maxp1 < size ? f->maxp1 : size;
    memcpy(p->bytes + f->min, NN_RMSG_PAYLOADOFF(f->rmsg, NN_RDATA_PAYLOAD_OFF(f)), end - f->min);
  }
  return identify(p);
}

static struct ddsi_serdata *from_parts(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                       ddsrt_msg_iovlen_t count, const ddsrt_iovec_t *parts, size_t size) {
  payload *p = new_payload(type, kind, size);
  for (size_t i = 0, at = 0; i < count; i++) {
    size_t n = parts[i].iov_len < size - at ? parts[i].iov_len : size - at;
    memcpy(p->bytes + at, parts[i].iov_base, n);
    at += n;
  }
  return identify(p);
}

static struct ddsi_serdata *from_key_hash(const struct ddsi_sertype *type, const struct ddsi_keyhash *hash) {
  payload *p = new_payload(type, SDK_KEY, 0);
  memcpy(p->key_hash, hash->value, sizeof p->key_hash);
  return identify(p);
}

static bool same_instance(const struct ddsi_serdata *a, const struct ddsi_serdata *b) {
  return a->type == b->type && memcmp(PAYLOAD(a)->key_hash, PAYLOAD(b)->key_hash, 16) == 0;
}

static uint32_t size_of(const struct ddsi_serdata *d) { return PAYLOAD(d)->size; }

static void copy_out(const struct ddsi_serdata *d, size_t at, size_t n, void *to) { memcpy(to, PAYLOAD(d)->bytes + at, n); }

static struct ddsi_serdata *lend(const struct ddsi_serdata *d, size_t at, size_t n, ddsrt_iovec_t *part) {
  *part = (ddsrt_iovec_t){.iov_base = PAYLOAD(d)->bytes + at, .iov_len = n};
  return ddsi_serdata_ref(d);
}

static void take_back(struct ddsi_serdata *d, const ddsrt_iovec_t *part) { ddsi_serdata_unref(d); }

static void free_payload(struct ddsi_serdata *d) { ddsrt_free(d); }

static size_t print(const struct ddsi_sertype *type, const struct ddsi_serdata *d, char *text, size_t size) {
  return (size_t)snprintf(text, size, "%u bytes", PAYLOAD(d)->size);
}

static void key_hash(const struct ddsi_serdata *d, struct ddsi_keyhash *hash, bool force_md5) {
  memcpy(hash->value, PAYLOAD(d)->key_hash, sizeof hash->value);
}

// What is left out serves only dds_write and dds_take, which want C structs.
static const struct ddsi_serdata_ops payload_ops = {
    .from_ser = from_fragments, .from_ser_iov = from_parts, .from_keyhash = from_key_hash,
    .to_ser = copy_out,         .to_ser_ref = lend,         .to_ser_unref = take_back,
    .eqkey = same_instance,     .get_keyhash = key_hash,    .get_size = size_of,
    .free = free_payload,       .print = print,
    .to_untyped = ddsi_serdata_ref, // an instance keeps its first payload, and so its key
};

static ddsi_typeinfo_t *type_information(const struct ddsi_sertype *type) {
  return TYPE(type)->information.sz > 0 ? ddsi_typeinfo_deser(&TYPE(type)->information) : NULL;
}

static ddsi_typemap_t *type_map(const struct ddsi_sertype *type) {
  return TYPE(type)->map.sz > 0 ? ddsi_typemap_deser(&TYPE(type)->map) : NULL;
}

static ddsi_typeid_t *type_id(const struct ddsi_sertype *type, ddsi_typeid_kind_t kind) {
  ddsi_typeinfo_t *information = type_information(type);
  if (information == NULL) {
    return NULL;
  }
  ddsi_typeid_t *id = ddsi_typeinfo_typeid(information, kind);
  dds_free_typeinfo(information);
  return id;
}

static bool same_type(const struct ddsi_sertype *a, const struct ddsi_sertype *b) { return a == b; }

static uint32_t hash_type(const struct ddsi_sertype *type) { return (uint32_t)TYPE(type)->hasher; }

static void free_type(struct ddsi_sertype *type) {
  goForget(TYPE(type)->hasher);
  free(TYPE(type)->information.data);
  free(TYPE(type)->map.data);
  ddsi_sertype_fini(type);
  ddsrt_free(type);
}

static const struct ddsi_sertype_ops type_ops = {
    .version = ddsi_sertype_v0, .equal = same_type, .hash = hash_type, .free = free_type,
    .type_id = type_id, .type_map = type_map, .type_info = type_information,
};

struct ddsi_sertype *new_type(const char *name, bool keyed, uintptr_t hasher, ddsi_sertype_cdr_data_t information,
                              ddsi_sertype_cdr_data_t map) {
  payload_type *type = ddsrt_malloc(sizeof *type);
  *type = (payload_type){.hasher = hasher, .information = information, .map = map};
  ddsi_sertype_init(&type->sertype, name, &type_ops, &payload_ops, !keyed);
  return &type->sertype;
}

dds_return_t write_payload(dds_entity_t writer, const struct ddsi_sertype *type, uint32_t status, void *bytes, size_t size) {
  struct ddsi_serdata *d = from_parts(type, status ? SDK_KEY : SDK_DATA, 1, &(ddsrt_iovec_t){bytes, size}, size);
  if (d == NULL) {
    return DDS_RETCODE_BAD_PARAMETER;
  }
  d->statusinfo = status;
  d->timestamp.v = dds_time();
  return dds_forwardcdr(writer, d);
}

dds_return_t take_payload(dds_entity_t reader, struct ddsi_serdata **taken, dds_sample_info_t *info) {
  dds_return_t count;
  // A hash alone says nothing of an instance that was never seen.
  while ((count = dds_takecdr(reader, taken, 1, info, DDS_ANY_STATE)) > 0 && PAYLOAD(*taken)->size == 0) {
    ddsi_serdata_unref(*taken);
  }
  return count;
}

dds_entity_t new_endpoint(dds_entity_t participant, dds_entity_t topic, bool writes, bool xcdr2, bool best_effort) {
  dds_data_representation_id_t encodings[] = {DDS_DATA_REPRESENTATION_XCDR1, DDS_DATA_REPRESENTATION_XCDR2};
  dds_qos_t *qos = dds_create_qos();
  dds_qset_reliability(qos, best_effort ? DDS_RELIABILITY_BEST_EFFORT : DDS_RELIABILITY_RELIABLE, DDS_SECS(10));
  dds_qset_history(qos, DDS_HISTORY_KEEP_ALL, 0);
  dds_qset_data_representation(qos, writes ? 1 : 2, encodings + (writes && xcdr2));
  dds_entity_t endpoint = (writes ? dds_create_writer : dds_create_reader)(participant, topic, qos, NULL);
  dds_delete_qos(qos);
  return endpoint;
}
