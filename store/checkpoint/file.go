// Package checkpoint reads and writes checkpoint files: named sections, each with a checksum, in
// a file that appears whole or not at all.
package checkpoint

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

const (
	magic       = "CMQCKPT1"
	headerBytes = 6
	bufferBytes = 64 << 10
)

var le = binary.LittleEndian

// Add appends a section. Its name is not empty, and may be used more than once.
type Add func(name string, data []byte) error

// Write durably makes the file at path from the sections that fill adds, and returns its size.
func Write(fsys vfs.FS, path string, fill func(Add) error) (size int64, err error) {
	err = vfs.ReplaceStream(fsys, path, func(w io.Writer) (err error) {
		size, err = Encode(w, fill)
		return err
	})
	return size, err
}

// Encode writes the sections that fill adds to a stream, and returns their size.
func Encode(to io.Writer, fill func(Add) error) (size int64, err error) {
	w := bufio.NewWriterSize(to, bufferBytes)
	var sum uint32
	// A bufio.Writer keeps its first error, so the last write of a section reports for all.
	put := func(b []byte) error {
		sum, size = crc32.Update(sum, fault.Castagnoli, b), size+int64(len(b))
		_, err := w.Write(b)
		return err
	}
	add := func(name string, data []byte) error {
		if len(name) > math.MaxUint16 || int64(len(data)) > math.MaxUint32 {
			return fmt.Errorf("the checkpoint section %q is too large", name)
		}
		_ = put(append(le.AppendUint32(le.AppendUint16(nil, uint16(len(name))), uint32(len(data))), name...))
		_ = put(data)
		size += 4
		_, err := w.Write(le.AppendUint32(nil, sum))
		return err
	}
	_ = put([]byte(magic))
	if err := fill(add); err != nil {
		return 0, err
	}
	if err := add("", nil); err != nil {
		return 0, err
	}
	return size, w.Flush()
}

// Read visits the sections of the file at path in order, each after its checksum has passed.
// visit may keep the data. Only a nil result says that the file is whole.
func Read(fsys vfs.FS, path string, visit func(name string, data []byte) error) error {
	file, err := fsys.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size, err := file.Size()
	if err != nil {
		return err
	}
	d := NewDecoder(io.NewSectionReader(file, 0, size), path, size)
	for {
		name, data, err := d.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = visit(name, data)
		}
		if err != nil {
			return err
		}
	}
}

// Decoder reads sections from a stream.
type Decoder struct {
	r               *bufio.Reader
	source          string
	maxSectionBytes int64
	// start is the offset of the current section, and sum covers all before offset but the checksums.
	start, offset int64
	sum           uint32
}

// NewDecoder reads r, which errors call source. A section that claims to be larger than
// maxSectionBytes is damaged.
func NewDecoder(r io.Reader, source string, maxSectionBytes int64) *Decoder {
	return &Decoder{r: bufio.NewReaderSize(r, bufferBytes), source: source, maxSectionBytes: maxSectionBytes}
}

func (d *Decoder) damaged(problem string) error {
	return fault.Damaged("%s %s at offset %d", d.source, problem, d.start)
}

func (d *Decoder) take(n int64) ([]byte, error) {
	b := make([]byte, n)
	_, err := io.ReadFull(d.r, b)
	if d.offset += n; err == io.EOF || err == io.ErrUnexpectedEOF {
		return nil, d.damaged("ends early, in the part")
	}
	return b, err
}

// Next returns the next section once its checksum has passed, or io.EOF at the end of a whole stream.
func (d *Decoder) Next() (name string, data []byte, err error) {
	if d.offset == 0 {
		first, err := d.take(int64(len(magic)))
		if err != nil {
			return "", nil, err
		} else if string(first) != magic {
			return "", nil, d.damaged("has a foreign header")
		}
		d.sum = fault.Sum(first)
	}
	d.start = d.offset
	header, err := d.take(headerBytes)
	if err != nil {
		return "", nil, err
	}
	nameBytes := int64(le.Uint16(header))
	end := nameBytes + int64(le.Uint32(header[2:]))
	if end > d.maxSectionBytes {
		return "", nil, d.damaged("has an impossible length")
	}
	body, err := d.take(end + 4)
	if err != nil {
		return "", nil, err
	}
	d.sum = crc32.Update(crc32.Update(d.sum, fault.Castagnoli, header), fault.Castagnoli, body[:end])
	if d.sum != le.Uint32(body[end:]) {
		return "", nil, d.damaged("fails its checksum")
	}
	if nameBytes > 0 {
		return string(body[:nameBytes]), body[nameBytes:end:end], nil
	}
	if _, err = d.r.ReadByte(); err == nil || end > 0 {
		return "", nil, d.damaged("goes on after its end")
	}
	return "", nil, err
}
