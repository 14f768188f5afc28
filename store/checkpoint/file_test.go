package checkpoint

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"testing"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

type section struct {
	name string
	data []byte
}

func encoded(sections ...section) []byte {
	var b bytes.Buffer
	_, _ = Encode(&b, func(add Add) error {
		for _, s := range sections {
			_ = add(s.name, s.data)
		}
		return nil
	})
	return b.Bytes()
}

func decoded(t *testing.T, file []byte) (sections []section, err error) {
	disk := vfs.NewMem()
	if err := disk.WriteFile("file", file); err != nil {
		t.Fatal(err)
	}
	err = Read(disk, "file", func(name string, data []byte) error {
		sections = append(sections, section{name, data})
		return nil
	})
	return sections, err
}

var sample = encoded(section{"a", []byte("one")}, section{"b", nil})

func TestTheFileFormatIsPinned(t *testing.T) {
	const want = "434d51434b505431010003000000616f6e654ecf6ec7010000000000624550007f000000000000992cbaa6"
	if got := hex.EncodeToString(sample); got != want {
		t.Fatalf("got %s", got)
	}
	if sections, err := decoded(t, sample); err != nil || !bytes.Equal(encoded(sections...), sample) {
		t.Fatalf("read back %v, %v", sections, err)
	}
}

func TestEveryFlippedBitAndEveryTruncationIsNoticed(t *testing.T) {
	for bit := range len(sample) * 8 {
		flipped := slices.Clone(sample)
		flipped[bit/8] ^= 1 << (bit % 8)
		for _, file := range [][]byte{flipped, sample[:bit/8]} {
			if _, err := decoded(t, file); !errors.Is(err, fault.ErrDamaged) {
				t.Fatalf("bit %d of %d bytes: got %v", bit, len(file), err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, file []byte) {
		sections, err := decoded(t, file)
		if err == nil && !bytes.Equal(encoded(sections...), file) {
			t.Fatalf("accepted %x, which Write never makes", file)
		}
	})
}
