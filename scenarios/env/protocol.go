package env

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

const (
	maxRequestBytes = 64 << 10
	requestSyntax   = `one of {"reset": {"seed": 1}}, {"step": {"KEY": VALUE}} and {"describe": {}}`
)

// An object is a JSON object whose values have not been decoded.
type object = map[string]jsontext.Value

type transitionResponse struct {
	TimeSeconds  float64             `json:"time_seconds"`
	Observation  map[string]*float64 `json:"observation"` // null if the metric has no value
	Reward       float64             `json:"reward"`
	Terminated   bool                `json:"terminated"`
	RunDirectory string              `json:"run_directory,omitzero"`
}

type descriptionResponse struct {
	StepSeconds float64             `json:"step_seconds"`
	StepCount   int                 `json:"step_count"`
	Actions     []actionDescription `json:"actions"`
	Observe     []string            `json:"observe"`
}

type actionDescription struct {
	Key    string           `json:"key"`
	Values []jsontext.Value `json:"values"`
}

type errorResponse struct {
	Error string `json:"error"`
}

// Serve reads a request from each non-blank line of in, and writes a line with its response
// to out. It returns nil at the end of in. An invalid request gets an error response, and
// does not affect the episode. A [SaveError] or ctx's error also ends Serve.
func (s *Session) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	reader := bufio.NewReaderSize(in, maxRequestBytes)
	for {
		line, readErr := reader.ReadSlice('\n')
		var response []byte
		var err error
		if errors.Is(readErr, bufio.ErrBufferFull) {
			for errors.Is(readErr, bufio.ErrBufferFull) {
				_, readErr = reader.ReadSlice('\n')
			}
			err = fmt.Errorf("the request is longer than the limit of %d bytes", maxRequestBytes)
		} else if line = bytes.TrimSpace(line); len(line) > 0 {
			response, err = s.handleRequest(ctx, line)
		}
		if err != nil {
			response, _ = encodeResponse(errorResponse{err.Error()}) // every string is encodable
		}
		if response != nil {
			if _, err := out.Write(append(response, '\n')); err != nil {
				return err
			}
		}
		switch {
		case errors.As(err, new(SaveError)):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(readErr, io.EOF):
			return nil
		case readErr != nil:
			return readErr
		}
	}
}

func encodeResponse[T any](response T) ([]byte, error) {
	return json.Marshal(response, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func (s *Session) handleRequest(ctx context.Context, line []byte) ([]byte, error) {
	var request map[string]object
	err := json.Unmarshal(line, &request)
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("not valid JSON at byte %d: %w; expected %s", syntaxErr.ByteOffset, syntaxErr.Err, requestSyntax)
	}
	switch {
	case err != nil || len(request) != 1:
	case request["step"] != nil:
		return s.encodeTransition(s.Step(ctx, convertAction(request["step"])))
	case request["reset"] != nil:
		seed, err := s.parseSeed(request["reset"])
		if err != nil {
			return nil, err
		}
		return s.encodeTransition(s.Reset(ctx, seed))
	case request["describe"] != nil && len(request["describe"]) == 0:
		return encodeResponse(s.buildDescription())
	}
	return nil, fmt.Errorf("found %.100s, expected %s", line, requestSyntax)
}

// parseSeed returns the scenario's seed if parameters has none.
func (s *Session) parseSeed(parameters object) (uint64, error) {
	text, hasSeed := parameters["seed"]
	switch {
	case len(parameters) == 0:
		return s.scenario.Seed, nil
	case !hasSeed || len(parameters) > 1:
		return 0, errors.New(`the only parameter of reset is "seed"`)
	}
	seed, err := strconv.ParseUint(string(text), 10, 63)
	if err != nil {
		return 0, fmt.Errorf("seed: found %.60s, expected an integer from 0 to %d", text, math.MaxInt64)
	}
	return seed, nil
}

// convertAction returns each value as YAML: the content of a string, or else the JSON itself.
func convertAction(parameters object) map[string]string {
	action := make(map[string]string, len(parameters))
	for key, value := range parameters {
		if value.Kind() == '"' {
			value, _ = jsontext.AppendUnquote(nil, value) // the request has been validated
		}
		action[key] = string(value)
	}
	return action
}

func (s *Session) encodeTransition(t Transition, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	observation := make(map[string]*float64, len(t.Observation))
	for i, m := range s.scenario.External.Observe {
		observation[m.Name] = nil
		if isFinite(t.Observation[i]) {
			observation[m.Name] = &t.Observation[i]
		}
	}
	return encodeResponse(transitionResponse{t.Time.Seconds(), observation, t.Reward, t.Terminated, t.RunDirectory})
}

func (s *Session) buildDescription() descriptionResponse {
	external := s.scenario.External
	description := descriptionResponse{StepSeconds: external.Step.Seconds(), StepCount: external.StepCount}
	for _, list := range external.Actions {
		action := actionDescription{Key: list.Key}
		for _, override := range list.Values {
			// Numbers and Booleans keep their JSON type. Other values, such as 10m, are strings.
			value := jsontext.Value(override.Value())
			if !value.IsValid() {
				value, _ = jsontext.AppendQuote(nil, override.Value()) // documents are valid UTF-8
			}
			action.Values = append(action.Values, value)
		}
		description.Actions = append(description.Actions, action)
	}
	for _, m := range external.Observe {
		description.Observe = append(description.Observe, m.Name)
	}
	return description
}
