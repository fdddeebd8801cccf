package kernel

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// maxCaptured is the most outputs of one drawing. Together they may take display.MaxBytes.
const maxCaptured = 1000

// A capture holds output that is meant for a widget, in the form that a notebook file has.
type capture struct {
	outputs []object
	bytes   int
	cut     bool // some did not fit
}

// captured returns what draw prints and displays. If draw does not return, that goes to the cell.
func (o *output) captured(draw func()) (c *capture) {
	o.mu.Lock()
	o.flushPending(true)
	outer, returned := o.capture, false
	c = &capture{}
	o.capture = c
	o.mu.Unlock()
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.capture != c { // an abandoned goroutine has ended late
			return
		}
		o.flushPending(true)
		o.capture = outer
		if !returned {
			for _, output := range c.outputs {
				o.emit(output["output_type"].(string), output)
			}
		}
	}()
	draw()
	returned = true
	return c
}

// take reports whether a message belongs to c, and so is not to be sent.
func (c *capture) take(msgType string, content any) bool {
	output, _ := content.(object)
	if stream, ok := content.(wire.Stream); ok {
		output = object{"name": stream.Name, "text": stream.Text}
	}
	switch msgType {
	case "clear_output":
		*c = capture{}
	case "update_display_data":
		i := slices.IndexFunc(c.outputs, func(old object) bool { return displayID(old) == displayID(output) })
		if i < 0 {
			return false
		}
		maps.Copy(c.outputs[i], output)
	default:
		c.bytes += sizeOf(output)
		if c.cut = c.cut || len(c.outputs) == maxCaptured || c.bytes > display.MaxBytes; !c.cut || msgType == "error" {
			output["output_type"] = msgType
			c.outputs = append(c.outputs, output)
		}
	}
	return true
}

func displayID(output object) string {
	transient, _ := output["transient"].(object)
	id, _ := transient["display_id"].(json.RawMessage)
	return string(id)
}

func sizeOf(output object) int {
	text, _ := output["text"].(string)
	size := len(text)
	forms, _ := output["data"].(object)
	for _, form := range forms {
		encoded, _ := form.(json.RawMessage)
		size += len(encoded)
	}
	return size
}

// shown returns the outputs, with a word on any that did not fit.
func (c *capture) shown() []object {
	outputs := append([]object{}, c.outputs...)
	if c.cut {
		outputs = append(outputs, object{"output_type": "stream", "name": "stderr", "text": "[the rest of the output is too long to show]\n"})
	}
	return outputs
}

// asOneDisplay gives the outputs to a notebook that has no widgets: a single display
// in all its forms, and anything else as text.
func (c *capture) asOneDisplay(heading string) object {
	outputs, text := c.shown(), heading
	for _, output := range outputs {
		part, _ := output["text"].(string)
		if forms, ok := output["data"].(object); ok {
			encoded, _ := forms[display.Plain].(json.RawMessage)
			_ = json.Unmarshal(encoded, &part) // a display may have no text
			part = strings.TrimSuffix(part, "\n") + "\n"
		}
		text += part
	}
	forms, metadata := object{}, object{}
	if len(outputs) == 1 && outputs[0]["output_type"] == "display_data" {
		forms, metadata = maps.Clone(outputs[0]["data"].(object)), outputs[0]["metadata"].(object)
	}
	forms[display.Plain] = strings.TrimSuffix(text, "\n")
	return object{"data": forms, "metadata": metadata}
}
