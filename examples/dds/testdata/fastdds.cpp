// A peer on Fast DDS that behaves as cyclone.c does, on loopback and without multicast.
#include <poll.h>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

// One translation unit builds in half the time of three.
#include "demo.cxx"
#include "demoPubSubTypes.cxx"

using namespace eprosima::fastdds::dds;
namespace net = eprosima::fastrtps::rtps;

static DomainParticipant *joinOnLoopback(int domain) {
  auto transport = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  transport->interfaceWhiteList = {"127.0.0.1"};
  net::Locator_t loopback;
  net::IPLocator::setIPv4(loopback, "127.0.0.1");
  DomainParticipantQos qos;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports = {transport};
  auto &discovery = qos.wire_protocol().builtin;
  discovery.metatrafficUnicastLocatorList.push_back(loopback); // in place of the multicast one
  discovery.initialPeersList.push_back(loopback);
  discovery.discovery_config.leaseDuration_announcementperiod = {0, 250000000};
  return DomainParticipantFactory::get_instance()->create_participant(domain, qos);
}

template <class Qos> static Qos reliable(Qos qos) {
  qos.reliability().kind = RELIABLE_RELIABILITY_QOS;
  qos.history().kind = KEEP_ALL_HISTORY_QOS;
  qos.durability().kind = VOLATILE_DURABILITY_QOS;
  qos.data_sharing().off();
  qos.endpoint().history_memory_policy = net::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  return qos;
}

struct Echo {
  DataReader *reader;
  DataWriter *writer;

  Echo(DomainParticipant *p, TypeSupport type, const char *in, const char *out) {
    type.register_type(p);
    auto topic = [&](const char *name) { return p->create_topic(name, type.get_type_name(), TOPIC_QOS_DEFAULT); };
    reader = p->create_subscriber(SUBSCRIBER_QOS_DEFAULT)->create_datareader(topic(in), reliable(DATAREADER_QOS_DEFAULT));
    writer = p->create_publisher(PUBLISHER_QOS_DEFAULT)->create_datawriter(topic(out), reliable(DATAWRITER_QOS_DEFAULT));
  }

  bool take(void *sample, SampleInfo *info) { return reader->take_next_sample(sample, info) == ReturnCode_t::RETCODE_OK; }
};

static void answer(DataWriter *writer, demo::Reading r) {
  char text[256];
  snprintf(text, sizeof text, "%u %s %u %d:%g %zu %.8s", r.source().id(), r.source().site().c_str(), r.quality(), r.level()._d(),
           r.level()._d() == 1 ? r.level().analog() : r.level().digital(), r.tags().size(),
           r.tags().empty() ? "-" : r.tags().back().c_str());
  r.quality() *= 2;
  r.tags({text});
  writer->write(&r);
}

int main(int, char **argv) {
  auto *participant = joinOnLoopback(atoi(argv[1]));
  Echo readings(participant, TypeSupport(new demo::ReadingPubSubType), "readings", "answers");
  Echo chatter(participant, TypeSupport(new std_msgs::msg::dds_::String_PubSubType), "rt/chatter", "rt/answers");
  // A disposal has only a hash, so it finds its key here only if Go's hash is the one that Fast DDS makes.
  std::map<InstanceHandle_t, demo::Reading> instances;
  for (pollfd input{0, POLLIN}; poll(&input, 1, 2) == 0;) {
    SampleInfo info;
    for (demo::Reading r; readings.take(&r, &info);) {
      if (info.valid_data) {
        instances[readings.writer->register_instance(&r)] = r;
        answer(readings.writer, r);
      } else if (info.instance_state == NOT_ALIVE_DISPOSED_INSTANCE_STATE && instances.count(info.instance_handle)) {
        readings.writer->dispose(&instances[info.instance_handle], HANDLE_NIL);
      }
    }
    for (std_msgs::msg::dds_::String_ s; chatter.take(&s, &info);) {
      if (info.valid_data) {
        s.data("heard " + s.data());
        chatter.writer->write(&s);
      }
    }
  }
  participant->delete_contained_entities();
  return DomainParticipantFactory::get_instance()->delete_participant(participant) != ReturnCode_t::RETCODE_OK;
}
