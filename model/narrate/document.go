package narrate

import (
	"time"

	"github.com/limbo/limbo/model"
)

// Document is the JSON form of a Report. docs/formats.md describes it.
type Document struct {
	Version   int               `json:"version"`
	Now       time.Time         `json:"now"`
	Clusters  []model.Cluster   `json:"clusters"`
	Deletions []*model.Deletion `json:"deletions"`
	Causes    []CauseDocument   `json:"causes"`
	Queues    []model.Queue     `json:"queues"`
	Facts     []model.Fact      `json:"facts"`
	Orphans   []OrphanDocument  `json:"orphans"`
	Loosened  []CauseDocument   `json:"loosened"`
	Gaps      []model.Gap       `json:"gaps"`
	// Members lists those that limbo had a way to.
	Members []model.Member `json:"members,omitempty"`
	// Blockers and Live are for the live object that why was asked about.
	Blockers []model.Blocker `json:"blockers,omitzero"`
	Live     *LiveDocument   `json:"live,omitempty"`
}

// CauseDocument is the JSON form of a Cause.
type CauseDocument struct {
	ID         string           `json:"id"`
	Class      model.Class      `json:"class"`
	Reason     model.Reason     `json:"reason"`
	Subject    model.Ref        `json:"subject,omitzero"`
	Context    string           `json:"context,omitempty"`
	Finalizer  string           `json:"finalizer,omitempty"`
	Summary    string           `json:"summary"`
	Confidence model.Confidence `json:"confidence"`
	Evidence   []string         `json:"evidence"`
	Remedy     RemedyDocument   `json:"remedy"`
	Fixes      []Remedy         `json:"fixes"`
	Holds      int              `json:"holds"`
}

// RemedyDocument repeats the first fix.
type RemedyDocument struct {
	Text    string `json:"text"`
	Command string `json:"command"`
}

// OrphanDocument is the JSON form of an Orphan. Its Reason is in words.
type OrphanDocument struct {
	Ref        model.Ref        `json:"object"`
	Reason     string           `json:"reason"`
	Remedy     RemedyDocument   `json:"remedy"`
	Fixes      []Remedy         `json:"fixes"`
	Confidence model.Confidence `json:"confidence"`
	Sweepable  bool             `json:"sweepable"`
}

// NewDocument words a Report.
func NewDocument(r *model.Report) Document {
	document := Document{
		Version:   r.Version,
		Now:       r.Now,
		Clusters:  r.Clusters,
		Deletions: r.Deletions,
		Causes:    causeDocuments(r, r.Causes),
		Queues:    r.Queues,
		Facts:     r.Facts,
		Orphans:   []OrphanDocument{},
		Loosened:  causeDocuments(r, r.Loosened),
		Gaps:      r.Gaps,
	}
	for _, member := range r.Members {
		if member.Context != "" {
			document.Members = append(document.Members, member)
		}
	}
	for _, orphan := range r.Orphans {
		worded := causeDocument(r, &orphan.Cause)
		document.Orphans = append(document.Orphans, OrphanDocument{
			Ref:        orphan.Subject,
			Reason:     worded.Summary,
			Remedy:     worded.Remedy,
			Fixes:      worded.Fixes,
			Confidence: orphan.Confidence,
			Sweepable:  orphan.Sweepable,
		})
	}
	return document
}

func causeDocuments(r *model.Report, causes []*model.Cause) []CauseDocument {
	documents := make([]CauseDocument, len(causes))
	for i, cause := range causes {
		documents[i] = causeDocument(r, cause)
	}
	return documents
}

func causeDocument(r *model.Report, cause *model.Cause) CauseDocument {
	fixes := Remedies(r, cause)
	return CauseDocument{
		ID:         cause.ID,
		Class:      cause.Class(),
		Reason:     cause.Reason,
		Subject:    cause.Subject,
		Context:    cause.Context,
		Finalizer:  cause.Finalizer,
		Summary:    Summary(r, cause),
		Confidence: cause.Confidence,
		Evidence:   Observations(r, cause),
		Remedy:     RemedyDocument{Text: fixes[0].Text, Command: fixes[0].Command},
		Fixes:      fixes,
		Holds:      cause.Held.Count,
	}
}
