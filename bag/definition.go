package bag

import (
	"errors"
	"fmt"
	"sync"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// definitionKey is a schema as recorded. One name may have several.
type definitionKey struct{ name, format, text string }

// isRecorded reports whether there is more than a name. Empty .msg text is a definition.
func (k definitionKey) isRecorded() bool {
	return k.text != "" || k.format != "" && k.format != "unknown"
}

// definition holds what is made of a schema, each part when it is first needed.
type definition struct {
	definitionKey
	bag     *Bag
	topics  []string // that have this definition
	schema  func() (*rosmsg.Schema, error)
	dynamic func() (*dynamic.Codec, error)
	typed   sync.Map // by reflect.Type; see codecFor
}

func (b *Bag) definitionOf(key definitionKey) *definition {
	if known := b.knownDefinitions[key]; known != nil {
		return known
	}
	d := &definition{definitionKey: key, bag: b}
	d.schema = sync.OnceValues(d.resolve)
	d.dynamic = sync.OnceValues(func() (*dynamic.Codec, error) {
		schema, err := d.schema()
		if err != nil {
			return nil, err
		}
		return dynamic.New(schema.Root, b.options.cdr...)
	})
	b.knownDefinitions[key] = d
	return d
}

func (d *definition) resolve() (*rosmsg.Schema, error) {
	o := d.bag.options
	if !d.isRecorded() {
		return d.find()
	}
	root, err := rosmsg.ParseRecord(d.name, d.format, d.text, o.definitions...)
	if err == nil {
		if dialect := dialectOf(d.text); dialect != xtypes.NoDialect {
			root.Dialect = dialect
		}
		return &rosmsg.Schema{Root: root}, nil
	}
	if o.hasFolders {
		if schema, err := rosmsg.Find(d.name, o.definitions...); err == nil {
			return schema, nil
		}
	}
	return nil, fmt.Errorf("%w: %w", ErrDefinition, err)
}

// find looks for a definition that the recording lacks.
func (d *definition) find() (*rosmsg.Schema, error) {
	schema, err := rosmsg.Find(d.name, d.bag.options.definitions...)
	if err == nil {
		schema.Root = d.recordedRelease(schema.Root)
		return schema, nil
	}
	if _, isInText := errors.AsType[*rosmsg.Error](err); isInText || d.bag.options.hasFolders {
		return nil, fmt.Errorf("%w: %w", ErrDefinition, err)
	}
	return nil, wire.Errorf(ErrDefinition, "the recording has no definition of %q; name a folder that has it with bag.SearchDirs", d.name)
}
