-- Members and devices are listed by pages, and a member's devices are counted against a limit.

CREATE INDEX members_by_event ON members (station, event);
CREATE INDEX devices_by_event ON devices (station, event);
CREATE INDEX devices_by_member ON devices (station, member_id, event);
CREATE INDEX devices_in_use ON devices (station, member_id) WHERE state <> 'revoked';
