package rmw_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/rmw"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/ros2/std_srvs"
)

// The bytes follow from the source of rmw_cyclonedds, which writes the two numbers between
// the encapsulation header and the message.
func ExampleCall() {
	request := rmw.Call[std_srvs.SetBoolRequest]{ClientID: 9, SequenceNumber: 1, Message: std_srvs.SetBoolRequest{Data: true}}
	payload, err := cdr.Marshal(&request)
	fmt.Printf("%x %v\n", payload, err)

	var response rmw.Call[std_srvs.SetBoolResponse]
	payload, _ = hex.DecodeString("00010000" + "0900000000000000" + "0100000000000000" + "01000000" + "030000006f6b00")
	err = cdr.Unmarshal(payload, &response)
	fmt.Println(response.ClientID, response.SequenceNumber, response.Message.Message, err)
	// Output:
	// 000100000900000000000000010000000000000001 <nil>
	// 9 1 ok <nil>
}

func ExampleServiceTopics() {
	fmt.Println(rmw.ServiceTopics("/arm/home"))
	// Output: rq/arm/homeRequest rr/arm/homeReply <nil>
}

func ExampleHumbleZenohKey() {
	t, _ := cdr.TypeFor[std_msgs.String]()
	fmt.Println(rmw.HumbleZenohKey(0, "/chatter", t))
	// Output: 0/chatter/std_msgs::msg::dds_::String_/TypeHashNotSupported <nil>
}

func TestNames(t *testing.T) {
	typ, err := cdr.TypeFor[std_msgs.String]()
	if err != nil {
		t.Fatal(err)
	}
	const suffix = "/std_msgs::msg::dds_::String_/RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18"
	for name, path := range map[string]string{
		"/chatter": "chatter", "chatter": "chatter", "/a/_b2": "a/_b2",
		"": "", "/": "", "//a": "", "/a/": "", "/a//b": "", "/2a": "", "~/a": "", "/a/**": "", "/a\n": "", "/é": "",
	} {
		topic, topicErr := rmw.Topic(name)
		key, keyErr := rmw.ZenohKey(7, name, typ)
		if path == "" && (topicErr == nil || keyErr == nil) || path != "" && (topic != "rt/"+path || key != "7/"+path+suffix) {
			t.Errorf("%q: got %q, %v and %q, %v", name, topic, topicErr, key, keyErr)
		}
	}
}

// The serializer of zenoh-c 1.7.2 wrote this, given the calls that rmw_zenoh makes.
const attachmentHex = "0201000000000000" + "15cd853dfe9c9717" + "10" + "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"

func TestAttachment(t *testing.T) {
	data, _ := hex.DecodeString(attachmentHex)
	want := rmw.Attachment{SequenceNumber: 258, Time: time.Unix(1700000000, 123456789), Source: [16]byte(data[17:])}
	var got rmw.Attachment
	if err := got.UnmarshalBinary(data); err != nil || !cmp.Equal(want, got) {
		t.Errorf("read %v, %v", got, err)
	}
	if written, err := want.MarshalBinary(); err != nil || !cmp.Equal(data, written) {
		t.Errorf("wrote %x, %v", written, err)
	}
}

func TestBadAttachments(t *testing.T) {
	_, unset := rmw.Attachment{}.MarshalBinary()
	var a rmw.Attachment
	for text, err := range map[string]error{
		"Time, 0001-01-01":    unset,
		"has 0 bytes, not 33": a.UnmarshalBinary(nil),
		"length 0 at byte 16": a.UnmarshalBinary(make([]byte, rmw.AttachmentSize)),
		"early releases":      a.UnmarshalBinary([]byte("\x0fsequence_number")),
	} {
		if !errors.Is(err, cdr.ErrInvalid) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
}
