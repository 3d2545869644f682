package AgentClient;

# Plays the engine's part in docs/protocol.md, against a real supervisor.

use v5.36;

use Exporter   qw(import);
use File::Temp qw(tempdir);
use IO::Handle;
use JSON::PP;
use POSIX    ();
use RdmaSpec qw(built scratch);

our @EXPORT_OK = qw(is_running files_in);

my $json     = JSON::PP->new->canonical->allow_bignum;
my $PATIENCE = 60;

# A zombie does not count.
sub is_running ($pid) {
    open my $file, '<', "/proc/$pid/stat" or return 0;
    my $line = <$file> // ') Z';
    close $file;
    return $line !~ /\) Z/;
}

sub files_in ($path) {
    opendir my $folder, $path or die "$path: $!\n";
    return [ sort grep { !/^\.\.?$/ } readdir $folder ];
}

# Options: `program`, and its `args`. The agent has an empty TMPDIR of its own, `tmp`.
sub new ($class, %options) {
    my $self = bless { events => [], tmp => tempdir(DIR => scratch()) }, $class;
    my @argv = ($options{program} // built('libexec/rdmaspec-agent'), @{ $options{args} // [] });
    pipe my $requests,  $self->{to} or die "pipe: $!\n";
    pipe $self->{from}, my $replies or die "pipe: $!\n";
    $self->{pid} = fork // die "fork: $!\n";
    if (!$self->{pid}) {
        local $ENV{TMPDIR} = $self->{tmp};
        chdir scratch()
          and open STDIN,  '<&', $requests
          and open STDOUT, '>&', $replies
          and exec { $argv[0] } @argv;
        POSIX::_exit(127);
    }
    close $_ for $requests, $replies;
    $self->{to}->autoflush;
    $self->{greeting} = $self->receive;
    return $self;
}

# An agent whose worker has begun a case. Further options: `driver`, `env`, `target`, `settings`.
sub begun ($class, %options) {
    my $self = $class->new(%options);
    $self->start($options{driver} // 'host', $options{env} // {});
    $self->begin($options{target} // '', $options{settings} // {});
    return $self;
}

sub write_bytes ($self, $bytes) {
    local $SIG{PIPE} = 'IGNORE';
    return print { $self->{to} } $bytes;
}

sub post ($self, %message) { return $self->write_bytes($json->encode(\%message) . "\n") }

sub next_message ($self) {
    local $SIG{ALRM} = sub { die "the agent said nothing for $PATIENCE s\n" };
    alarm $PATIENCE;
    my $line = "\n";
    $line = readline $self->{from} while ($line // '') eq "\n";
    alarm 0;
    return defined $line ? $json->decode($line) : undef;
}

# The next message but for events, which `events` gives. An exit takes the place of a reply.
sub receive ($self) {
    while (my $message = $self->next_message) {
        return $message if ($message->{event} // 'exit') eq 'exit';
        push @{ $self->{events} }, $message;
    }
    return;
}

sub events ($self) { return [ splice @{ $self->{events} } ] }

sub ask ($self, %message) {
    $self->post(%message);
    return scalar $self->receive;
}

sub start ($self, $driver, $env = {}) {
    my $reply = $self->ask(agent => 'start', driver => $driver, env => $env);
    $self->{worker} = $reply->{pid};
    return $reply;
}

sub begin ($self, $target = '', $settings = {}) {
    return $self->ask(call => 'begin', target => $target, settings => $settings);
}

sub create ($self, $type, $name, %args) {
    return $self->ask(call => 'create', type => $type, name => $name, args => \%args);
}

# Creates it, and gives its fields.
sub fields ($self, $type, $name, %args) {
    return $self->create($type, $name, %args)->{objects}{$name}{fields};
}

sub destroy ($self, $name)     { return $self->ask(call => 'destroy', name => $name) }
sub step ($self, $op, %args)   { return $self->ask(call => 'step', op => $op, args => \%args) }
sub result ($self, $op, %args) { return $self->step($op, %args)->{result} }
sub output ($self)             { return $self->ask(agent => 'output')->{output} }

sub teardown ($self, @stages) {
    @stages = qw(quiesce destroy release) if !@stages;
    return $self->ask(call => 'teardown', stages => \@stages)->{failures};
}

# Waits for the supervisor to exit by itself, and gives its wait status.
sub await_exit ($self) {
    local $SIG{ALRM} = sub { die "the agent did not exit in $PATIENCE s\n" };
    alarm $PATIENCE;
    waitpid delete $self->{pid}, 0;
    alarm 0;
    return $?;
}

sub end ($self) {
    local $SIG{PIPE} = 'IGNORE';
    close $self->{to};
    return $self->await_exit;
}

sub DESTROY ($self) {
    local $? = 0;
    $self->end if $self->{pid} && ${^GLOBAL_PHASE} ne 'DESTRUCT';
    return;
}

1;
