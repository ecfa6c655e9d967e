package sensor_msgs

import (
	"encoding/binary"
	"image"
	"math"
	"strings"
	"sync"
)

// imageReader reads one encoding, from a message whose sizes are checked.
type imageReader struct {
	pixelSize int
	read      func(*Image) image.Image
	fits      func(width, height uint32) bool // nil if any size does
}

var imageReaders = sync.OnceValue(func() map[string]imageReader {
	uyvy, yuyv := yuvReader(1, 0), yuvReader(0, 1)
	readers := map[string]imageReader{
		"32FC1":  {pixelSize: 4, read: readDepth},
		"yuv422": uyvy, "uyvy": uyvy, "yuv422_yuy2": yuyv, "yuyv": yuyv,
	}
	for _, pattern := range []string{"rggb", "bggr", "gbrg", "grbg"} {
		readers["bayer_"+pattern+"8"] = bayerReader(strings.Index(pattern, "r"))
	}
	for encoding, l := range pixelLayouts {
		readers[encoding] = imageReader{pixelSize: l.size(), read: l.read}
	}
	return readers
})

// readDepth turns metres into the millimetres that 16-bit depth images have.
func readDepth(m *Image) image.Image {
	var order binary.ByteOrder = binary.LittleEndian
	if m.IsBigendian != 0 {
		order = binary.BigEndian
	}
	img := image.NewGray16(m.bounds())
	for y := range int(m.Height) {
		from, to := m.row(y), img.Pix[y*img.Stride:]
		for x := range int(m.Width) {
			rounded := 1000*float64(math.Float32frombits(order.Uint32(from[4*x:]))) + 0.5
			if rounded >= 0 && rounded < 1<<16 {
				binary.BigEndian.PutUint16(to[2*x:], uint16(rounded))
			}
		}
	}
	return img
}

// yuvReader reads pairs of pixels that share their colour, given the places of the first
// brightness and of U among their four bytes. V and the second follow two bytes later.
func yuvReader(yAt, uAt int) imageReader {
	// The factors of BT.601 for video range, with 16 bits after the point.
	const luma, redV, greenU, greenV, blueU, half = 76309, 104597, 25675, 53279, 132201, 1 << 15
	clamp := func(scaled int) byte { return byte(min(255, max(0, scaled>>16))) }
	read := func(m *Image) image.Image {
		img := image.NewNRGBA(m.bounds())
		for y := range int(m.Height) {
			from, to := m.row(y), img.Pix[y*img.Stride:]
			for x := range int(m.Width) {
				pair := from[x/2*4:][:4]
				u, v := int(pair[uAt])-128, int(pair[uAt+2])-128
				bright := (int(pair[yAt+x%2*2])-16)*luma + half
				*(*[4]byte)(to[4*x:]) = [4]byte{clamp(bright + redV*v), clamp(bright - greenU*u - greenV*v), clamp(bright + blueU*u), 0xff}
			}
		}
		return img
	}
	return imageReader{2, read, func(width, _ uint32) bool { return width%2 == 0 }}
}

// bayerReader reads a mosaic, given the place of red in its first square of four. Any
// such square has one red, one blue across from it, and two greens.
func bayerReader(redAt int) imageReader {
	// sides returns the two rows or columns of the square at i: that with red, and that with blue.
	sides := func(i, count, parity int) (red, blue int) {
		i = min(i, count-2)
		if i%2 == parity {
			return i, i + 1
		}
		return i + 1, i
	}
	read := func(m *Image) image.Image {
		img := image.NewNRGBA(m.bounds())
		for y := range int(m.Height) {
			redY, blueY := sides(y, int(m.Height), redAt/2)
			reds, blues, to := m.row(redY), m.row(blueY), img.Pix[y*img.Stride:]
			for x := range int(m.Width) {
				redX, blueX := sides(x, int(m.Width), redAt%2)
				green := (int(reds[blueX]) + int(blues[redX]) + 1) / 2
				*(*[4]byte)(to[4*x:]) = [4]byte{reds[redX], byte(green), blues[blueX], 0xff}
			}
		}
		return img
	}
	return imageReader{1, read, func(width, height uint32) bool { return width > 1 && height > 1 }}
}
