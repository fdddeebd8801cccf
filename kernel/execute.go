package kernel

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/show/display"
)

type executeRequest struct {
	Code            *string           `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

func (k *Kernel) execute(ctx context.Context, r *request) (object, error) {
	if r.aborted {
		return object{"status": "aborted"}, nil
	}
	content := executeRequest{StoreHistory: true, StopOnError: true}
	if err := decode(r.Message, &content); err != nil {
		return nil, err
	}
	if content.Code == nil {
		return nil, errors.New("malformed execute_request: it has no code")
	}
	cell := session.Cell{Code: *content.Code, Name: "input", Silent: content.Silent || !content.StoreHistory}
	if !cell.Silent {
		k.count.Add(1)
		cell.Name = fmt.Sprint("cell ", k.cells()) // the number beside it in the notebook
		k.history = append(k.history, historyEntry{line: k.cells(), input: cell.Code})
	}
	// Clients that run a whole notebook, such as nbclient, take no input.
	cellCtx, batch := ctx, !content.AllowStdin
	defer k.output.mute(false)
	if k.output.mute(content.Silent); !content.Silent {
		cellCtx = audible(ctx)
		k.output.begin(r.Message, batch)
		k.output.send("execute_input", object{"code": cell.Code, "execution_count": k.cells()})
	}

	k.input.begin(r.Message, content.AllowStdin)
	result, err := k.eval(cellCtx, cell)
	k.input.end()
	k.output.endCell()

	payload := []object{}
	if exit := (*session.ExitError)(nil); errors.As(err, &exit) && exit.Code == 0 {
		payload, err = k.exitQuietly(exit), nil
	}
	if err != nil {
		failure := describe(err)
		k.output.send("error", failure)
		if content.StopOnError && !content.Silent {
			k.requests.abort()
		}
		failure["status"] = "error"
		return failure, nil
	}
	if result.Value != nil && !content.Silent {
		value := k.output.bundle(*result.Value)
		value["execution_count"] = k.cells()
		k.output.send("execute_result", value)
		if !cell.Silent {
			text := display.Text(*result.Value)
			k.history[len(k.history)-1].output = &text
		}
	}
	if result.Page != "" {
		page := object{display.Plain: result.Page}
		payload = append(payload, object{"source": "page", "start": 0, "data": page})
		if batch { // nor have they a pager
			k.output.Show(display.Data{Data: page})
		}
	}
	return object{"payload": payload, "user_expressions": k.evalExpressions(ctx, content.UserExpressions)}, nil
}

// cells is the execution count.
func (k *Kernel) cells() int { return int(k.count.Load()) }

func (k *Kernel) eval(ctx context.Context, cell session.Cell) (session.Result, error) {
	return guarded(func() (session.Result, error) { return k.session.Eval(ctx, cell) })
}

// exitQuietly ends only the cell, since to end the kernel would lose every
// variable. It returns the reply's payload, on which a console does quit.
func (k *Kernel) exitQuietly(exit *session.ExitError) []object {
	if exit.Quit {
		k.output.tip("The kernel is still running. Shut it down from the notebook's menu.")
		return []object{{"source": "ask_exit", "keepkernel": false}}
	}
	k.output.tip("os.Exit(0) ended the cell; the variables are kept")
	return []object{}
}

func describe(err error) object {
	var failure *session.Error
	var exit *session.ExitError
	switch {
	case errors.Is(err, session.ErrInterrupted):
		return errorContent("interrupted", "the cell was stopped; the variables are kept", "interrupted; the variables are kept")
	case errors.As(err, &exit):
		text := fmt.Sprintf("os.Exit(%d) ended the cell; the variables are kept", exit.Code)
		return errorContent("exit", text, text)
	case errors.As(err, &failure):
		return errorContent(failure.Kind, failure.Message, err.Error())
	}
	return errorContent("error", err.Error(), err.Error())
}

func (k *Kernel) evalExpressions(ctx context.Context, expressions map[string]string) object {
	results := object{}
	for _, key := range slices.Sorted(maps.Keys(expressions)) {
		k.output.mute(true) // until execute returns
		result, err := k.eval(ctx, session.Cell{Code: expressions[key], Name: "expression", Silent: true})
		outcome := object{"status": "ok", "data": object{}, "metadata": object{}}
		if err != nil {
			outcome = describe(err)
			outcome["status"] = "error"
		} else if result.Value != nil {
			maps.Copy(outcome, k.output.bundle(*result.Value))
		}
		results[key] = outcome
	}
	return results
}
