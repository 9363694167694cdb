import type { ReactNode } from 'react';
import type { RateRule } from '@/lib/alerting/rules/replies';
import { Blank, RuleRow } from './rule-row';

const WORDS = {
  session_opens: {
    name: 'Session opens do not recover',
    lead: 'fewer than',
    of: 'of a workspace’s retried session opens recover',
    failures: 'exhausted',
    ending: 'The incident resolves when enough session opens have recovered. Missing data does not resolve it.',
  },
  operations: {
    name: 'Operations fail',
    lead: 'more than',
    of: 'of a workspace’s operations fail',
    failures: 'faults',
    ending:
      'Caller errors and refused requests do not count. The incident resolves when enough operations have succeeded.',
  },
};

interface RateRowProps {
  kind: keyof typeof WORDS;
  rule: RateRule;
  onChange: (rule: RateRule) => void;
}

export function RateRow({ kind, rule, onChange }: RateRowProps): ReactNode {
  const { name, lead, of, failures, ending } = WORDS[kind];
  const blank = (field: Exclude<keyof RateRule, 'enabled'>, label: string, unit: string): ReactNode => (
    <Blank
      field={field}
      label={label}
      unit={unit}
      value={rule[field]}
      onChange={(value) => onChange({ ...rule, [field]: value })}
    />
  );
  return (
    <RuleRow name={name} ending={ending} enabled={rule.enabled} onToggle={(enabled) => onChange({ ...rule, enabled })}>
      Open an incident when {lead} {blank('percent', 'Threshold in percent', '%')} {of}, over both the last{' '}
      {blank('long_minutes', 'Long window in minutes', 'min')} and the last{' '}
      {blank('short_minutes', 'Short window in minutes', 'min,')} with at least{' '}
      {blank('min_failures', 'Minimum number of failures', failures)} in the longer window.
    </RuleRow>
  );
}
