groups:
  - name: rollcall
    rules:
      - alert: RollcallIsBlind
        expr: absent(rollcall_observing == 1)
        for: 2m
        annotations:
          summary: No replica is known to store events, so nobody is watching the fleet.
      - alert: RollcallCannotNotify
        expr: max by (env) (rollcall_outbox_oldest_age_seconds) > 600 or max by (name) (rollcall_job_stalled) == 1
        for: 2m
        annotations:
          summary: Notifications are stuck, or a background job has stalled.
      - alert: RollcallDiskIsAlmostFull
        expr: rollcall_disk_free_bytes < 5e9 and rollcall_disk_free_bytes < 0.2 * rollcall_disk_size_bytes
        for: 5m
        annotations:
          summary: The embedded database will soon have no room for events.
      - alert: RollcallTurnsEventsAway
        expr: >
          sum(rate(rollcall_ingest_requests_total{status=~"429|503"}[5m]))
          / sum(rate(rollcall_ingest_requests_total[5m])) > 0.05
        for: 5m
        annotations:
          summary: Over 5% of requests to send events are told to try again.

  - name: rollcall-availability
    rules:
      # Rollcall sums each window itself, so no rate() is needed. Replicas show the same, so max() picks one.
      - record: group:rollcall_down:ratio
        expr: >
          max by (env, group, owner, window) (rollcall_group_down_seconds / (rollcall_group_expected_seconds > 0))
          or max by (env, group, owner, window) (rollcall_group_missed_runs / (rollcall_group_due_runs > 0))
      # At a burn rate of 1, the budget lasts exactly as long as the window.
      - record: group:rollcall_budget:burn_rate
        expr: >
          group:rollcall_down:ratio
          / on (env, group, owner) group_left ()
          (1 - max by (env, group, owner) (rollcall_group_target_ratio))

      # The long window shows that it matters, and the short one that it is still going on.
      - alert: RollcallBudgetBurnsFast
        expr: >
          max without (window) (
            (group:rollcall_budget:burn_rate{window="1h"} > 14.4
              and ignoring (window) group:rollcall_budget:burn_rate{window="5m"} > 14.4)
            or (group:rollcall_budget:burn_rate{window="6h"} > 6
              and ignoring (window) group:rollcall_budget:burn_rate{window="30m"} > 6))
        for: 2m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.group }} spends its budget so fast that 30 days of it last under 5."
      - alert: RollcallBudgetBurnsSlowly
        expr: >
          max without (window) (
            group:rollcall_budget:burn_rate{window="3d"} > 1
            and ignoring (window) group:rollcall_budget:burn_rate{window="6h"} > 1)
        for: 30m
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.group }} has missed its target over the last 3 days, and still does."

      # The two above are silent without data. These three are not.
      - alert: RollcallAvailabilityIsUnknown
        expr: >
          absent(rollcall_windows_complete) or absent(rollcall_group_expected_seconds) or absent(rollcall_group_down_seconds)
          or (max by (env) (max_over_time(rollcall_windows_complete[1h])) unless on (env) rollcall_windows_complete == 1)
        for: 10m
        labels:
          severity: page
        annotations:
          summary: Availability metrics are missing or incomplete, so no burn rate can be trusted.
      - alert: RollcallTargetHasNoData
        expr: >
          max by (env, group, owner) (rollcall_group_target_ratio)
          unless on (env, group) group:rollcall_down:ratio{window="30d"}
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.group }} has a target, but nothing was expected of it in 30 days. Check what it matches."
      - alert: RollcallTargetIsNotWatched
        expr: max by (env) (rollcall_unnamed_targets) > 0
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: Some groups with a target have no series. Scrape each environment with a key that is limited to it.
