# A fabric and a domain are opened once, with the hints of what the spec is yet to make in them.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete @ENV{qw(FI_PROVIDER RDMASPEC_INTERFACES)};

sub run_tests ($tests, @options) {
    return run_spec("driver: fabric\ntests:\n$tests", qw(--provider sockets), @options);
}

my $early = run_tests(<<'YAML', '--trace');
  - name: t
    resources:
      buf: {type: mr, length: 64}
      queue: {type: cq}
      tally: {type: cntr}
      av: {type: av}
      events: {type: eq}
      ep: {type: endpoint, ep_type: dgram, cq: queue, force_mr_mode: [virt_addr]}
YAML
passes $early, 'regions and queues may precede their endpoint';
my ($before_teardown) = $early->{stderr} =~ /^trace: == spec(.*?)^trace: -- teardown/ms;
is_deeply [ $before_teardown =~ /: fi_(fabric|domain|mr_reg|\w+_open|endpoint|close)\(/g ],
  [qw(fabric domain mr_reg cq_open cntr_open av_open eq_open endpoint)], 'each is opened once, and none is closed';
like $before_teardown, qr/fi_domain\(.*type=FI_EP_DGRAM.*mr_mode=FI_MR_VIRT_ADDR/, "the domain has the endpoint's hints";

# Asked for nothing, this provider offers rdm.
passes run_tests(<<'YAML'), 'each takes the hints of its own first user';
  - name: with no user, the default
    resources: {buf: {type: mr, length: 64}}
    steps: [{assert: domain.ep_type == rdm and fabric.ep_type == rdm}]
  - name: an endpoint that a step makes
    resources: {buf: {type: mr, length: 64}}
    steps:
      - assert: domain.ep_type == dgram and fabric.ep_type == dgram
      - create: {type: endpoint, ep_type: dgram}
  - name: named ones
    resources:
      near: {type: fabric}
      far: {type: fabric}
      first: {type: domain, fabric: near}
      second: {type: domain, fabric: far}
      buf: {type: mr, length: 64}
      b: {type: endpoint, domain: second, ep_type: dgram, defaults: false, enable: false}
      a: {type: endpoint, domain: first, ep_type: msg, defaults: false, enable: false}
    steps:
      - assert: first.ep_type == msg and near.ep_type == msg
      - assert: second.ep_type == dgram and far.ep_type == dgram
      - assert: domain.ep_type == rdm and fabric.ep_type == rdm
  - name: an impossible endpoint is passed over
    resources: {buf: {type: mr, length: 64}}
    steps:
      - {create: {type: endpoint, ep_type: msg, tx_iov_limit: 1000000}, expect: {errno: ENODATA}}
      - create: {type: endpoint, ep_type: dgram}
      - assert: domain.ep_type == dgram and fabric.ep_type == dgram
  - name: a domain with hints of its own keeps them, and gives them to its fabric
    resources:
      events: {type: eq}
      domain: {type: domain, ep_type: dgram}
      ep: {type: endpoint, ep_type: msg}
    steps: [{assert: domain.ep_type == dgram and fabric.ep_type == dgram}]
  - name: a listener
    resources: {events: {type: eq}, pep: {type: passive_ep, eq: events}}
    steps: [{assert: fabric.ep_type == msg}]
  - name: a later domain of the same name has its own users
    steps:
      - {create: {type: cntr}, as: tally}
      - assert: domain.ep_type == rdm
      - destroy: tally
      - destroy: domain
      - {create: {type: domain}, as: domain, expect: {ep_type: dgram}}
      - create: {type: endpoint, ep_type: dgram}
  - name: an endpoint that is left out hands nothing down to the others
    resources: {tally: {type: cntr}}
    steps:
      - {cntr_read: tally, as: count}
      - {create: {type: endpoint, ep_type: dgram}, when: count.value == 1}
      - {create: {type: endpoint}, expect: {ep_type: rdm}}
YAML

done_testing;
