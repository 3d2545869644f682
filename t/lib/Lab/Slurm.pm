package Lab::Slurm;

# A Slurm cluster on the lab's hosts, with all its files in the scratch folder.

use v5.36;

use Await    qw(eventually);
use Exporter qw(import);
use Lab      qw(:all);
use RdmaSpec qw(:all);

our @EXPORT_OK = qw(start_slurm);

# With proctrack/pgid, scancel signals the agent alone, which must end the rest. The other plug-ins
# signal each process in turn, and a case then fails by whichever died first.
sub _configuration (@nodes) {
    my $folder = scratch('slurm');
    return <<"END";
ClusterName=lab
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket=/run/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool-%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=@{[ join ',', @nodes ]} CPUs=8
PartitionName=all Nodes=ALL Default=YES State=UP
END
}

# Sets SLURM_CONF, and returns once every node is idle.
sub start_slurm (@nodes) {
    need_programs(munged => 'munge', srun => 'slurm-client', map { $_ => $_ } qw(slurmctld slurmd));
    $ENV{SLURM_CONF} =    ## no critic (RequireLocalizedPunctuationVars)
      write_file('slurm/slurm.conf', _configuration(@nodes));

    # Version 2 would ask systemd for a scope. Nothing here uses control groups.
    write_file('slurm/cgroup.conf', "CgroupPlugin=cgroup/v1\n");
    mkdir scratch("slurm/spool-$_") for @nodes;
    must(qw(mungekey --create --keyfile slurm/munge.key));
    start_in(
        'head',
        qr/Created \d+ work thread/,
        qw(munged --foreground --force --socket /run/munge.socket),
        map { ("--$_-file", scratch("slurm/munge.$_")) } qw(key pid seed)
    );
    start_in('head', qr/Running as primary/, qw(slurmctld -D));
    start_in($_,     qr/slurmd started/,     qw(slurmd -D)) for @nodes;
    eventually(sub { command(qw(sinfo --noheader --format), '%D %t')->{stdout} eq @nodes . " idle\n" })
      or die "the nodes did not come up:\n" . command(qw(sinfo -N))->{stdout} . "\n";
    return;
}

1;
