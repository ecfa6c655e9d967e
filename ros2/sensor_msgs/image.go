package sensor_msgs

import (
	"fmt"
	"image"
	"image/draw"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// pixelLayout is an encoding whose pixels stand alone.
type pixelLayout struct {
	sampleSize int // in bytes
	// order has, for each sample of a pixel, its place in Go's pixel: gray, or RGBA.
	order []int
}

var pixelLayouts = map[string]pixelLayout{
	"mono8": {1, []int{0}}, "8UC1": {1, []int{0}}, "mono16": {2, []int{0}}, "16UC1": {2, []int{0}},
	"rgb8": {1, []int{0, 1, 2}}, "bgr8": {1, []int{2, 1, 0}}, "rgba8": {1, []int{0, 1, 2, 3}}, "bgra8": {1, []int{2, 1, 0, 3}},
	"rgb16": {2, []int{0, 1, 2}}, "bgr16": {2, []int{2, 1, 0}}, "rgba16": {2, []int{0, 1, 2, 3}}, "bgra16": {2, []int{2, 1, 0, 3}},
}

func (l pixelLayout) size() int { return l.sampleSize * len(l.order) }

// newImage returns an image that holds such pixels without loss, and its memory.
func (l pixelLayout) newImage(bounds image.Rectangle) (img draw.Image, pix []byte, pixelSize int) {
	switch isGray := len(l.order) == 1; {
	case isGray && l.sampleSize == 1:
		gray := image.NewGray(bounds)
		return gray, gray.Pix, 1
	case isGray:
		gray := image.NewGray16(bounds)
		return gray, gray.Pix, 2
	case l.sampleSize == 1:
		colored := image.NewNRGBA(bounds)
		return colored, colored.Pix, 4
	}
	colored := image.NewNRGBA64(bounds)
	return colored, colored.Pix, 8
}

// eachByte calls move with the place of each byte in a message's pixel and in Go's, which
// is big endian.
func (l pixelLayout) eachByte(isBigEndian bool, move func(inMessage, inGo int)) {
	for sample, place := range l.order {
		for i := range l.sampleSize {
			if isBigEndian {
				move(sample*l.sampleSize+i, place*l.sampleSize+i)
			} else {
				move(sample*l.sampleSize+i, (place+1)*l.sampleSize-1-i)
			}
		}
	}
}

// copyStrided copies count bytes that lie a step apart.
func copyStrided(dst []byte, dstStep int, src []byte, srcStep, count int) {
	if dstStep == 1 && srcStep == 1 {
		copy(dst[:count], src)
		return
	}
	for i := range count {
		dst[i*dstStep] = src[i*srcStep]
	}
}

// isColor8 reports whether pixels are 8-bit colour, which is most of what cameras send.
func (l pixelLayout) isColor8() bool { return l.sampleSize == 1 && len(l.order) > 1 }

// copyColors copies count pixels of three or four bytes, whose first and third change
// places if first is 2. An alpha that src lacks is opaque.
func copyColors(dst []byte, dstSize int, src []byte, srcSize, first, count int) {
	for i := range count {
		to, from := dst[i*dstSize:][:dstSize], src[i*srcSize:][:srcSize]
		to[0], to[1], to[2] = from[first], from[1], from[2-first]
		if dstSize == 4 {
			to[3] = 0xff
		}
		if dstSize == 4 && srcSize == 4 {
			to[3] = from[3]
		}
	}
}

// ToImage returns a copy of the picture, as the type that its encoding gives:
//
//	mono8, 8UC1                      *image.Gray
//	mono16, 16UC1                    *image.Gray16
//	32FC1, a depth in metres         *image.Gray16 in millimetres; 0 if invalid or out of range
//	rgb8, bgr8, rgba8, bgra8         *image.NRGBA
//	the same with 16                 *image.NRGBA64
//	yuv422, uyvy, yuv422_yuy2, yuyv  *image.NRGBA, from BT.601 video range
//	bayer_rggb8 and its kin          *image.NRGBA, each pixel from a square of four
func (m *Image) ToImage() (image.Image, error) {
	r, ok := imageReaders()[m.Encoding]
	if !ok {
		return nil, unknownEncoding(m.Encoding, imageReaders())
	}
	if m.Width == 0 || m.Height == 0 {
		return r.read(&Image{}), nil
	}
	if r.fits != nil && !r.fits(m.Width, m.Height) {
		return nil, fmt.Errorf("sensor_msgs: a %s image cannot have %d by %d pixels", m.Encoding, m.Width, m.Height)
	}
	if err := checkRows("image", m.Height, m.Width, uint32(r.pixelSize), m.Step, len(m.Data)); err != nil {
		return nil, err
	}
	return r.read(m), nil
}

func unknownEncoding[V any](encoding string, known map[string]V) error {
	return fmt.Errorf("sensor_msgs: the image encoding %q is none of %s", encoding, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

// checkRows returns why size bytes do not hold the rows of an image or a cloud.
func checkRows(what string, height, width, itemStep, rowStep uint32, size int) error {
	rowSize := uint64(width) * uint64(itemStep)
	switch {
	case height == 0 || width == 0:
	case height > 1 && uint64(rowStep) < rowSize:
		return fmt.Errorf("sensor_msgs: the %s has rows %d bytes apart, but %d long", what, rowStep, rowSize)
	case rowSize > uint64(size) || uint64(height-1)*uint64(rowStep) > uint64(size)-rowSize:
		return fmt.Errorf("sensor_msgs: the %s has %d bytes of data, too few for %d by %d", what, size, width, height)
	}
	return nil
}

func (m *Image) bounds() image.Rectangle { return image.Rect(0, 0, int(m.Width), int(m.Height)) }

func (m *Image) row(y int) []byte { return m.Data[y*int(m.Step):] }

func (l pixelLayout) read(m *Image) image.Image {
	img, pix, pixelSize := l.newImage(m.bounds())
	width := int(m.Width)
	for y := range int(m.Height) {
		row := pix[y*width*pixelSize:][:width*pixelSize]
		if l.isColor8() {
			copyColors(row, pixelSize, m.row(y), l.size(), l.order[0], width)
			continue
		}
		if len(l.order) == 3 {
			fill(row, 0xff) // for the alpha
		}
		l.eachByte(m.IsBigendian != 0, func(inMessage, inGo int) {
			copyStrided(row[inGo:], pixelSize, m.row(y)[inMessage:], l.size(), width)
		})
	}
	return img
}

func fill(row []byte, value byte) {
	row[0] = value
	for done := 1; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

// SetImage sets everything but the header to a copy of img. The encoding is mono8, mono16,
// 8UC1, 16UC1, or one of rgb, bgr, rgba and bgra with 8 or 16. One without alpha drops it.
func (m *Image) SetImage(img image.Image, encoding string) error {
	l, ok := pixelLayouts[encoding]
	if !ok {
		return unknownEncoding(encoding, pixelLayouts)
	}
	width, height := max(0, img.Bounds().Dx()), max(0, img.Bounds().Dy())
	if float64(width)*float64(height)*float64(l.size()) > math.MaxInt32 {
		return fmt.Errorf("sensor_msgs: %d by %d pixels are too many for a message", width, height)
	}
	converted, pix, pixelSize := l.newImage(image.Rect(0, 0, width, height))
	if len(pix) > 0 {
		convertInto(converted, img)
	}
	*m = Image{Header: m.Header, Height: uint32(height), Width: uint32(width), Encoding: encoding, Step: uint32(width * l.size())}
	m.Data = make([]byte, width*height*l.size())
	for y := range min(height, len(m.Data)) {
		if l.isColor8() {
			copyColors(m.row(y), l.size(), pix[y*width*pixelSize:], pixelSize, l.order[0], width)
			continue
		}
		l.eachByte(false, func(inMessage, inGo int) {
			copyStrided(m.row(y)[inMessage:], l.size(), pix[y*width*pixelSize+inGo:], pixelSize, width)
		})
	}
	return nil
}

// convertInto copies src to dst, which is new and has its size.
func convertInto(dst draw.Image, src image.Image) {
	from := src.Bounds().Min
	colored, isNRGBA := dst.(*image.NRGBA)
	opacity, knowsOpacity := src.(interface{ Opaque() bool })
	switch {
	case reflect.TypeOf(dst) == reflect.TypeOf(src):
		copyRows(dst, src)
	case isNRGBA && knowsOpacity && opacity.Opaque(): // the two types then agree, and draw is quick with RGBA
		draw.Draw((*image.RGBA)(colored), dst.Bounds(), src, from, draw.Src)
	default:
		draw.Draw(dst, dst.Bounds(), src, from, draw.Src)
	}
}

// copyRows copies between images of one type. Drawing would multiply by the alpha and
// divide again, which loses the colour of faint pixels.
func copyRows(dst, src image.Image) {
	to, toStride := memoryOf(dst)
	from, fromStride := memoryOf(src)
	for y := range dst.Bounds().Dy() {
		copy(to[y*toStride:][:toStride], from[y*fromStride:])
	}
}

func memoryOf(img image.Image) (pix []byte, stride int) {
	switch img := img.(type) {
	case *image.Gray:
		return img.Pix, img.Stride
	case *image.Gray16:
		return img.Pix, img.Stride
	case *image.NRGBA:
		return img.Pix, img.Stride
	case *image.NRGBA64:
		return img.Pix, img.Stride
	}
	return nil, 0
}
