import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import accounts.tenancy


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0002_wallets'),
        ('porting', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Arrival',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(max_length=12)),
                ('origin', models.UUIDField()),
                ('local', models.UUIDField(db_index=True)),
                ('organization', models.ForeignKey(db_constraint=False, db_index=False, default=accounts.tenancy.current_organization_id, editable=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='accounts.organization')),
                ('owner', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='porting.import')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('origin', 'owner', 'part'), name='arrives_once')],
            },
        ),
    ]
