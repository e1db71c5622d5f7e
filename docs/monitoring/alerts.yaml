# Prometheus alert rules for limbo serve. Each alert's command annotation is what to run next.
groups:
  - name: limbo
    rules:
      - alert: LimboDeletionStuck
        expr: sum by (context, namespace) (limbo_deletions{state="stuck"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Stuck deletions in {{ $labels.context }}: {{ $value }}"
          command: >-
            limbo list --stuck
            {{- if match "^[a-z0-9]" $labels.namespace }} -n {{ $labels.namespace }}{{ end }}
            {{- if ne $labels.context "in-cluster" }} --context '{{ reReplaceAll "'" "'\\''" $labels.context }}'{{ end }}

      - alert: LimboCauseNeedsAFix
        expr: >-
          sum by (context, class) (limbo_cause_holds{class=~"controller-down|controller-missing|api-unavailable|webhook|paused|remote-unreachable|missing-dependency|gc-blocked"}) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Waiting will not clear this cause in {{ $labels.context }}: {{ $labels.class }}"
          command: >-
            limbo list
            {{- if ne $labels.context "in-cluster" }} --context '{{ reReplaceAll "'" "'\\''" $labels.context }}'{{ end }}

      - alert: LimboBlind
        expr: max by (context) (limbo_up) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "limbo has no current view of {{ $labels.context }}, so its other alerts may be wrong"
          command: >-
            limbo list
            {{- if ne $labels.context "in-cluster" }} --context '{{ reReplaceAll "'" "'\\''" $labels.context }}'{{ end }}

      - alert: LimboCannotReadSomeTypes
        expr: max by (context) (limbo_gaps) > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Types that limbo cannot read in {{ $labels.context }}: {{ $value }}"
          command: >-
            limbo list
            {{- if ne $labels.context "in-cluster" }} --context '{{ reReplaceAll "'" "'\\''" $labels.context }}'{{ end }}

      - alert: LimboDown
        expr: up{job="limbo"} == 0 or absent(limbo_up)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Prometheus gets nothing from limbo serve, so no stuck deletion would be reported
          command: limbo list --stuck
