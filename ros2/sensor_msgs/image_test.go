package sensor_msgs_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/ros2/sensor_msgs"
)

func TestImages(t *testing.T) {
	// Each picture is one pixel wide and two high, but for those with a wider block.
	tall, square := image.Rect(0, 0, 1, 2), image.Rect(0, 0, 2, 2)
	gray16 := &image.Gray16{Pix: []byte{2, 1, 4, 3}, Stride: 2, Rect: tall}
	nrgba := func(bounds image.Rectangle, pix string) image.Image {
		return &image.NRGBA{Pix: []byte(pix), Stride: 4 * bounds.Dx(), Rect: bounds}
	}
	const black, white, red = "\x00\x00\x00\xff", "\xff\xff\xff\xff", "\xfe\x00\x00\xff"
	for _, c := range []struct {
		encoding, data string
		bigEndian      uint8
		want           image.Image
		isWritable     bool
	}{
		{"mono8", "\x01\x02", 0, &image.Gray{Pix: []byte{1, 2}, Stride: 1, Rect: tall}, true},
		{"mono8", "\x01..\x02..", 0, &image.Gray{Pix: []byte{1, 2}, Stride: 1, Rect: tall}, false},
		{"16UC1", "\x01\x02\x03\x04", 0, gray16, true},
		{"mono16", "\x02\x01\x04\x03", 1, gray16, false},
		{"rgb8", "abcdef", 0, nrgba(tall, "abc\xffdef\xff"), true},
		{"bgr8", "abcdef", 0, nrgba(tall, "cba\xfffed\xff"), true},
		{"bgra8", "abc\x01def\x00", 0, nrgba(tall, "cba\x01fed\x00"), true},
		{"bgr16", "aAbBcCdDeEfF", 0, &image.NRGBA64{Pix: []byte("CcBbAa\xff\xffFfEeDd\xff\xff"), Stride: 8, Rect: tall}, true},
		{"32FC1", "\x00\x00\xc0\x3f\x00\x00\xc0\x7f", 0, &image.Gray16{Pix: []byte{0x05, 0xdc, 0, 0}, Stride: 2, Rect: tall}, false},
		{"yuv422", "\x80\x10\x80\xeb\x5a\x51\xf0\x51", 0, nrgba(square, black+white+red+red), false},
		{"yuv422_yuy2", "\x10\x80\xeb\x80\x51\x5a\x51\xf0", 0, nrgba(square, black+white+red+red), false},
		{"bayer_rggb8", "r\x02\x04b", 0, nrgba(square, strings.Repeat("r\x03b\xff", 4)), false},
		{"bayer_gbrg8", "\x02br\x04", 0, nrgba(square, strings.Repeat("r\x03b\xff", 4)), false},
	} {
		m := sensor_msgs.Image{
			Height: 2, Width: uint32(c.want.Bounds().Dx()), Encoding: c.encoding, IsBigendian: c.bigEndian,
			Step: uint32(len(c.data) / 2), Data: []byte(c.data),
		}
		got, err := m.ToImage()
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("reading %s: %v (-want +got):\n%s", c.encoding, err, diff)
		}
		if !c.isWritable {
			continue
		}
		var written sensor_msgs.Image
		if err := written.SetImage(c.want, c.encoding); err != nil || !cmp.Equal(m.Data, written.Data) || m.Step != written.Step {
			t.Errorf("writing %s: got %+v and %v, want %+v", c.encoding, written, err, m)
		}
	}
}

func TestSetImageTakesAnyPartOfAnyImage(t *testing.T) {
	whole := image.Rect(0, 0, 3, 3)
	for _, img := range []interface {
		Set(x, y int, c color.Color)
		SubImage(image.Rectangle) image.Image
	}{image.NewGray(whole), image.NewRGBA(whole), image.NewNRGBA(whole), image.NewCMYK(whole)} {
		img.Set(1, 1, color.White)
		img.Set(1, 2, color.Gray{Y: 7})
		for encoding, want := range map[string]string{"mono8": "\xff\x07", "rgb8": "\xff\xff\xff\x07\x07\x07"} {
			var m sensor_msgs.Image
			if err := m.SetImage(img.SubImage(image.Rect(1, 1, 2, 3)), encoding); err != nil || string(m.Data) != want {
				t.Errorf("%T as %s: got %q and %v", img, encoding, m.Data, err)
			}
		}
	}
}

func TestBadImages(t *testing.T) {
	data := make([]byte, 12)
	for want, m := range map[string]sensor_msgs.Image{
		"is none of":       {Encoding: "jpeg"},
		"too few for 2 by": {Encoding: "rgb8", Width: 2, Height: 1<<32 - 1, Step: 1<<32 - 1, Data: data},
		"too few for 5 by": {Encoding: "rgb8", Width: 5, Height: 1, Step: 15, Data: data},
		"0 bytes apart":    {Encoding: "mono8", Width: 2, Height: 1 << 30, Data: data},
		"3 by 1 pixels":    {Encoding: "yuyv", Width: 3, Height: 1, Step: 6, Data: data},
		"4 by 1 pixels":    {Encoding: "bayer_bggr8", Width: 4, Height: 1, Step: 4, Data: data},
	} {
		if _, err := m.ToImage(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
