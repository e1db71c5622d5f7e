# Run with: promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a stuck deletion fires after five minutes, and resolves
    interval: 1m
    input_series:
      - {series: 'limbo_deletions{context="prod",namespace="shop",kind="Database",state="stuck"}', values: 2x10 stale}
      - {series: 'limbo_deletions{context="prod",namespace="web",kind="Pod",state="deleting"}', values: 9x20}
    alert_rule_test:
      - {alertname: LimboDeletionStuck, eval_time: 4m}
      - alertname: LimboDeletionStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: {context: prod, namespace: shop, severity: warning}
            exp_annotations:
              summary: "Stuck deletions in prod: 2"
              command: limbo list --stuck -n shop --context 'prod'
      - {alertname: LimboDeletionStuck, eval_time: 12m}

  - name: the command names only what limbo would take, and quotes it
    interval: 1m
    input_series:
      - {series: 'limbo_deletions{context="in-cluster",namespace="_other",state="stuck"}', values: 1x10}
      - {series: 'limbo_deletions{context="it''s $HOME",kind="Namespace",state="stuck"}', values: 1x10}
    alert_rule_test:
      - alertname: LimboDeletionStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: {context: in-cluster, namespace: _other, severity: warning}
            exp_annotations: {summary: "Stuck deletions in in-cluster: 1", command: limbo list --stuck}
          - exp_labels: {context: it's $HOME, severity: warning}
            exp_annotations:
              summary: "Stuck deletions in it's $HOME: 1"
              command: limbo list --stuck --context 'it'\''s $HOME'

  - name: only a cause that waiting will not clear is critical
    interval: 1m
    input_series:
      - {series: 'limbo_cause_holds{context="prod",class="webhook"}', values: 3x20}
      - {series: 'limbo_cause_holds{context="prod",class="controller-running",finalizer="a.io/a"}', values: 3x20}
    alert_rule_test:
      - {alertname: LimboCauseNeedsAFix, eval_time: 14m}
      - alertname: LimboCauseNeedsAFix
        eval_time: 16m
        exp_alerts:
          - exp_labels: {context: prod, class: webhook, severity: critical}
            exp_annotations:
              summary: "Waiting will not clear this cause in prod: webhook"
              command: limbo list --context 'prod'

  - name: a long loss of sight fires, and a short one does not
    interval: 1m
    input_series:
      - {series: 'limbo_up{context="prod"}', values: 0x40}
      - {series: 'limbo_up{context="test"}', values: 1x30 0x5 1x5}
      - {series: 'limbo_gaps{context="test"}', values: 2x40}
    alert_rule_test:
      - alertname: LimboBlind
        eval_time: 35m
        exp_alerts:
          - exp_labels: {context: prod, severity: warning}
            exp_annotations:
              summary: limbo has no current view of prod, so its other alerts may be wrong
              command: limbo list --context 'prod'
      - alertname: LimboCannotReadSomeTypes
        eval_time: 35m
        exp_alerts:
          - exp_labels: {context: test, severity: info}
            exp_annotations: {summary: "Types that limbo cannot read in test: 2", command: limbo list --context 'test'}
      - {alertname: LimboDown, eval_time: 35m}

  - name: silence fires
    interval: 1m
    input_series:
      - {series: 'limbo_up{context="prod"}', values: 1x5 stale}
    alert_rule_test:
      - alertname: LimboDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Prometheus gets nothing from limbo serve, so no stuck deletion would be reported
              command: limbo list --stuck
