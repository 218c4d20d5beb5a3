# Cloud providers, object stores and hosting platforms.

confirm:
  # AWS
  - command: aws
    args: '^s3 (--\S+ )*rb( |$)|^s3api delete-bucket( |$)'
    label: delete S3 bucket
    advice: List what it holds first; its name may be taken by someone else.
    examples: {match: ['aws --profile prod s3 rb s3://media --force'], no_match: ['aws s3 mb s3://media']}
  - command: aws
    args: '^(cloudformation delete-stack|(eks|ecs) delete-cluster)'
    label: delete AWS stack or cluster
    advice: Everything in it goes too. List that first, and check the profile and region.
    examples: {match: ['aws cloudformation delete-stack --stack-name a'], no_match: ['aws cloudformation list-stacks']}
  - command: aws
    args: '^s3 (--\S+ )*rm( |$)|^s3 sync .*--delete( |$)|^s3 mv (.* )?s3://\S+ \S|^s3api (delete-|put-bucket-lifecycle|put-bucket-versioning .*Suspended)'
    label: delete S3 data
    advice: Add --dryrun to list what would go.
    examples:
      match: ['aws s3 rm s3://media/a', 'aws s3 sync . s3://media --delete']
      no_match: ['aws s3 rm s3://media/a --dryrun', 'aws s3 sync dist s3://media', 'aws s3 rm help']
  - command: aws
    args: '^(rds|dynamodb|docdb|neptune|redshift|elasticache|memorydb|opensearch|es|keyspaces) (batch-)?delete-'
    label: delete AWS database
    advice: Take a final snapshot, and check the profile and region.
    examples:
      match: ['aws dynamodb delete-table --table-name orders']
      no_match: ['aws rds describe-db-instances']
  - command: aws
    args: '^ec2 (.* --)?terminate-instances( |$)'
    label: terminate EC2 instance
    advice: Check the ids with aws ec2 describe-instances first.
    examples:
      match: ['aws ec2 terminate-instances --instance-ids i-01']
      no_match: ['aws ec2 terminate-instances --instance-ids i-01 --dry-run']
  - command: aws
    args: '^(iam|kms|secretsmanager|ssm|organizations|cognito-idp|acm) (admin-)?(delete|remove|detach|disable|deactivate|schedule-key-deletion|close|leave)'
    label: delete AWS identity or secret
    advice: Find what still uses it first.
    examples: {match: ['aws kms schedule-key-deletion --key-id 1'], no_match: ['aws iam list-users']}
  - command: aws
    args: |-
      (?x) ^(ec2|rds|docdb|neptune|redshift|elasticache|lightsail|ecs|cloudtrail)\s(stop|reboot|failover)-
      | ^(ecs|autoscaling|eks|lambda)\s.*(--(desired-count|desired-capacity|max-size|reserved-concurrent-executions)[\s=]|desiredSize=)0\b
    label: stop AWS service
    advice: Check what depends on it, and the profile and region.
    examples:
      match: ['aws ec2 stop-instances --instance-ids i-01', 'aws ecs update-service --service api --desired-count 0']
      no_match: ['aws logs stop-query --query-id 1', 'aws ecs update-service --service api --desired-count 2']
  - command: [aws, gcloud]
    args: '--no-(deletion-protection|deletion-protection-enabled|enable-termination-protection|disable-api-termination|backup)( |$)|--backup-retention-period[ =]0( |$)'
    unless: '^([a-z0-9-]+ )*(create|run-instances)'
    label: remove deletion safeguard
    advice: It is there to stop a deletion; ask its owner.
    examples: {match: ['aws rds modify-db-instance --no-deletion-protection'], no_match: ['aws rds create-db-instance --no-deletion-protection']}
  - command: aws
    args: '^s3api (put-(bucket|object)-(acl|policy)|put-public-access-block)|^s3 .*--acl[ =]public|^ec2 (authorize-\S+-ingress .*(0\.0\.0\.0|::)/0|revoke-)|^iam update-access-key .*Inactive'
    label: change AWS access
    advice: This can open data to everyone, or lock its users out. Save the present setting first.
    examples: {match: ['aws s3api put-bucket-acl --bucket media --acl public-read'], no_match: ['aws s3api get-bucket-acl --bucket media']}
  - command: aws
    args: '^(ec2 (delete-(snapshot|volume)|deregister-image)|(backup|efs|fsx|glacier|logs|ecr) (batch-)?delete-)'
    label: delete AWS storage or backup
    advice: Describe it first, and check the profile and region.
    examples: {match: ['aws ec2 delete-snapshot --snapshot-id s1'], no_match: ['aws ecr list-images']}
  - command: aws
    args: |-
      (?x) ^[^-\s]\S*\s (batch-|force-|admin-)? (delete|terminate|deregister|purge|release|revoke|destroy|remove|detach|disassociate|disable|dispose|undeploy)(-|\s|$)
      | ^route53\s change-resource-record-sets\s .*DELETE
    unless: '^\S+ (delete|remove)-tags'
    label: delete AWS resource
    advice: Describe it first, and check the profile and region.
    examples:
      match: ['aws lambda delete-function --function-name f', 'aws sqs purge-queue --queue-url q']
      no_match: ['aws logs tail delete-worker', 'aws cloudformation wait stack-delete-complete']
  - command: [aws-nuke, cloud-nuke]
    unless: '^(inspect-\S+|version|resource-types)( |$)'
    label: empty AWS account
    advice: Check which account the credentials belong to.
    examples: {match: ['cloud-nuke aws --force'], no_match: ['cloud-nuke inspect-aws']}

  # Google Cloud
  - command: [gsutil, gcloud]
    args: '^((alpha |beta )?storage )?((rm|rb|del|(buckets|objects) delete)( |$)|rsync (.* )?(-[a-z]*d[a-z]*|--delete-unmatched\S*)( |$)|mv (.* )?gs://\S+ \S)'
    label: delete Cloud Storage data
    advice: List the objects first, or add -n to an rsync.
    examples:
      match: ['gsutil -m rsync -rd . gs://media', 'gcloud storage rm gs://media/a']
      no_match: ['gsutil rsync -n -d . gs://media', 'gsutil ls gs://media']
  - command: [gcloud, bq]
    args: '^(alpha |beta )?(sql|spanner|firestore|bigtable|redis|alloydb) ([a-z-]+ )*(delete|bulk-delete|restore)( |$)|^(rm|truncate)( |$)|^(load|query) .*--replace|^cp (.* )?(-f|--force) '
    label: delete Google Cloud database
    advice: Export it first, and check the project.
    examples: {match: ['gcloud sql instances delete db1', 'bq rm -r -f shop'], no_match: ['bq ls shop']}
  - command: gcloud
    args: '^(alpha |beta )?(projects|resource-manager folders|container clusters) delete( |$)'
    label: delete Google project or cluster
    advice: Everything in it goes too. List that first.
    examples: {match: ['gcloud --project p projects delete p'], no_match: ['gcloud projects undelete p']}
  - command: [gcloud, az]
    args: '^(alpha |beta )?(secrets|kms|iam|keyvault|ad|role) ([a-z-]+ )*(delete|destroy|purge|disable)( |$)'
    label: delete cloud identity or secret
    advice: Find what still uses it first.
    examples: {match: ['gcloud secrets versions destroy 3 --secret s', 'az keyvault purge -n a'], no_match: ['az keyvault list-deleted']}
  - command: gcloud
    args: '^([a-z][a-z0-9-]* )+(delete(-[a-z-]+)?|destroy|purge|drop|undeploy|untag|remove-(backend|instances))( |$)'
    unless: '^(config|topic|components|(alpha |beta )?emulators) |^([a-z-]+ )+(describe|list|read|tail|create|call|ssh) '
    label: delete Google Cloud resource
    advice: Describe it first, and check the project with gcloud config get project.
    examples:
      match: ['gcloud compute disks delete d']
      no_match: ['gcloud compute instances list', 'gcloud functions describe delete-user']
  - command: gcloud
    args: '^([a-z][a-z0-9-]* )+(disable|stop|reset|restart|failover|suspend|unlink)( |$)|^([a-z-]+ )+resize .*--(num-nodes|size)[ =]0( |$)'
    unless: '^(config|topic|components|(alpha |beta )?emulators) |^([a-z-]+ )+(describe|list|read|tail|create|call|ssh) '
    label: stop Google Cloud service
    advice: Check what depends on it, and the project.
    examples: {match: ['gcloud services disable sqladmin.googleapis.com'], no_match: ['gcloud compute instances start web']}
  - command: [gcloud, gsutil]
    args: '^([a-z-]+ )+((remove-iam-policy-binding|set-iam-policy)( |$)|add-iam-policy-binding .*allUsers)|^(iam|acl|defacl) (ch|set) '
    label: change Google Cloud access
    advice: Save the present policy with get-iam-policy first.
    examples: {match: ['gsutil iam ch allUsers:objectViewer gs://media'], no_match: ['gcloud projects get-iam-policy p']}

  # Azure
  - command: [az, azcopy]
    args: '^storage ([a-z-]+ )*(delete|delete-batch|remove)( |$)|^(rm|remove) |^(storage blob )?sync .*--delete-destination[ =]true'
    label: delete Azure storage
    advice: List the blobs first, or rehearse with --dryrun.
    examples:
      match: ['az storage blob delete-batch -s media', 'azcopy rm https://a.example.com/c --recursive']
      no_match: ['az storage blob delete-batch -s media --dryrun']
  - command: az
    args: '^(group|aks|stack \S+) delete( |$)'
    label: delete Azure group or cluster
    advice: Everything in it goes too. See that with az resource list -g NAME.
    examples: {match: ['az group delete -n prod'], no_match: ['az group list']}
  - command: az
    args: '^(sql|postgres|mysql|mariadb|cosmosdb|redis|synapse) ([a-z-]+ )*(delete|flush)( |$)'
    label: delete Azure database
    advice: Export it first, and check the subscription.
    examples: {match: ['az sql db delete -n shop'], no_match: ['az sql db list']}
  - command: az
    args: '^([a-z][a-z0-9-]* )+(delete(-[a-z-]+)?|purge|reimage|flush|untag)( |$)|^deployment .*--mode[ =][Cc]omplete'
    unless: '^(find|config|cache|deployment \S+ (what-if|validate)) '
    label: delete Azure resource
    advice: Show it first, and check the subscription with az account show.
    examples:
      match: ['az vm delete -g prod -n web']
      no_match: ['az keyvault list-deleted', 'az vm show --name delete']
  - command: az
    args: '^([a-z][a-z0-9-]* )+(deallocate|stop|restart|failover)( |$)'
    unless: '^find '
    label: stop Azure service
    advice: Check what depends on it, and the subscription.
    examples: {match: ['az aks stop -g prod -n main'], no_match: ['az vm start -g prod -n web']}

  # Other object stores
  - command: [s3cmd, s5cmd, mc, b2, swift]
    args: '^(rm|rb|del|delete(-\S+)?|(bucket|file) delete)( |$)|^(sync|mirror) (.* )?--(delete|remove)'
    label: delete stored objects
    advice: List the objects first.
    examples:
      match: ['mc rm -r --force store/media', 's3cmd sync --delete-removed . s3://media']
      no_match: ['mc ls store/media', 's3cmd del --dry-run s3://media/a']
  - command: [hdfs, hadoop, ceph, rbd, rados, radosgw-admin, gluster, juicefs]
    args: '^(dfs|fs) -(rm|rmr|expunge)( |$)|^namenode -format|^((-\S+ \S+|[a-z]+) ){0,3}(rm|rmr|rmpool|remove|delete|destroy|purge)( |$)'
    label: delete in storage cluster
    advice: List what is there first, and check the cluster.
    examples: {match: ['hdfs dfs -rm -r /data', 'ceph osd pool delete a a'], no_match: ['hdfs dfs -ls /data', 'ceph osd tree']}

  # Other providers
  - command: doctl
    args: '^([a-z0-9-]+ )+(delete(-[a-z-]+)?|rm|del|rebuild|restore|power-off|shutdown)( |$)'
    label: delete DigitalOcean resource
    advice: List it first, and check the context.
    examples: {match: ['doctl compute droplet delete web -f'], no_match: ['doctl compute droplet list']}
  - command: [hcloud, linode-cli, vultr-cli, scw, oci, openstack, ibmcloud, civo, exo, aliyun]
    args: '^([a-z0-9-]+ )+([a-z-]+-)?(delete|rm|remove|destroy|terminate|rebuild|purge)( |$)|^\S+ Delete'
    unless: '^(context|config|plugin|help) '
    label: delete hosted server or volume
    advice: List it first, and check the account.
    examples:
      match: ['hcloud server delete web', 'oci compute instance terminate --instance-id 1']
      no_match: ['hcloud server list']

  # Platforms
  - command: heroku
    args: '^(([a-z:-]+:)?(destroy|delete|remove|reset|restore|unset|kill|killall)|pg:(copy|push)|maintenance:on|(ps:)?scale .*=0)( |$)'
    label: delete on Heroku
    advice: Check the app's name, and capture a backup with heroku pg:backups:capture.
    examples: {match: ['heroku apps:destroy shop', 'heroku pg:backups:restore b1'], no_match: ['heroku pg:info']}
  - command: fly
    args: '^([a-z]+ ){0,2}(destroy|delete|remove|rm|unset|detach)( |$)|^scale count (\S+=)?0( |$)'
    label: delete on Fly.io
    advice: Check the app's name, and snapshot its volumes first.
    examples: {match: ['fly volumes destroy vol_1', 'flyctl apps destroy shop'], no_match: ['fly status']}
  - command: [vercel, netlify, railway, render, dokku, kamal, cf, vapor, surge, fastly, koyeb, platform, upsun]
    args: '^([a-z-]+[ :])?(remove|rm|delete(-[a-z-]+)?|destroy|down|unset|teardown)( |$)'
    label: delete hosted site
    advice: Check the project and the environment first.
    examples: {match: ['vercel env rm API_KEY production', 'netlify sites:delete 1'], no_match: ['vercel ls']}
  - command: [vercel, netlify]
    args: '(^| )(--prod|--target[ =]production)( |$)|^(promote|rollback)( |$)'
    unless: '^(build|ls|list|pull|logs)( |$)'
    label: deploy to production
    advice: Without --prod this makes a preview.
    examples: {match: ['vercel --prod', 'netlify deploy -p'], no_match: ['vercel build --prod']}
  - command: [fly, wrangler, firebase, kamal, eb, gcloud, railway]
    args: '^((app|run|functions) )?(deploy|redeploy|rollback|up)( |$)'
    unless: '(^| )--(build-only|no-traffic|no-promote)( |$)'
    label: deploy live service
    advice: Check which project and environment are selected.
    examples: {match: ['fly deploy', 'gcloud run deploy api'], no_match: ['wrangler deploy --dry-run', 'fly deploy --build-only']}
  - command: wrangler
    args: '^([a-z0-9:-]+ ){0,3}(delete|purge|restore)( |$)'
    unless: ' --local( |$)'
    label: delete on Cloudflare
    advice: Check the account and the name first.
    examples: {match: ['npx wrangler d1 delete shop', 'wrangler kv:namespace delete'], no_match: ['wrangler d1 list']}
  - command: firebase
    args: '^[a-z:]+:(delete|remove|disable|destroy|set)( |$)'
    label: delete on Firebase
    advice: Check the project with firebase use, and export the data first.
    examples: {match: ['firebase firestore:delete --all-collections'], no_match: ['firebase projects:list']}
  - command: [supabase, pscale, neonctl, turso, atlas, mongocli, upstash, databricks, avn, ccloud, snow]
    args: '^([a-zA-Z-]+ ){1,3}(delete|terminate|drop|destroy|rm|unset)( |$)|^stop .*--no-backup|^branch(es)? (reset|restore) '
    label: delete hosted database
    advice: Dump it first, and check the project.
    examples: {match: ['turso db destroy shop', 'supabase projects delete abc'], no_match: ['pscale database list']}
  - command: [eas, sanity, airflow, prefect, dagster, wp, symfony, cloudflared, stripe, shopify, sf, sentry-cli, auth0, modal, mlflow, amplify, convex, appwrite, confluent]
    args: '^([a-z][a-z:-]*[ :]){1,3}(delete|destroy|undeploy)( |$)|^(gc|undeploy)( |$)'
    unless: '^(help|cache|transient|config|cli|console|run|composer|php) |^([a-z-]+ )+(list|get|trigger|test) '
    label: delete in hosted service
    advice: List it first, and check the account or site.
    examples: {match: ['sanity dataset delete production', 'eas channel:delete beta'], no_match: ['wp transient delete --all']}

  # Any API
  - command: [curl, wget, http]
    args: '(^| )(-[a-zA-Z]*X ?|--(request|method)[ =])(?i:delete)( |$)|^(-\S+ )*DELETE '
    unless: '(^| |://)(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])([:/ ]|$)|DELETE :'
    label: HTTP DELETE
    advice: GET the same address first, to see what would go.
    examples:
      match: ['curl -X DELETE https://api.example.com/v1/zones/7', 'http DELETE api.example.com/users/7']
      no_match: ['curl -X DELETE localhost:8000/items/1', 'curl https://api.example.com/deleted']
